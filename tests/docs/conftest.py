import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]


@dataclass(frozen=True)
class Page:
    name: str  # its path in the repository

    @property
    def path(self):
        return ROOT / self.name

    @cached_property
    def _tokens(self):
        return MarkdownIt("commonmark").enable("table").parse(self.path.read_text(encoding="utf-8"))

    @property
    def _spans(self):
        return [span for token in self._tokens for span in token.children or ()]

    def blocks(self, *languages):
        """The language and code of each fenced block, with continued lines joined and no `[--options]`."""
        found = []
        for fence in (token for token in self._tokens if token.type == "fence"):
            has_command = re.search(r"^(roomsmith|python3?|bash|blender) ", fence.content, re.MULTILINE)
            language = fence.info.strip().replace("bash", "sh") or ("sh" if has_command else "text")
            if language in languages:
                found.append((language, re.sub(r"\\\n| \[--[^]]*\]", "", fence.content)))
        return found

    def inline_code(self):
        return [span.content for span in self._spans if span.type == "code_inline"]

    def links(self):
        """The file and anchor of each link and picture that stays in the repository."""
        targets = (span.attrs.get("href") or span.attrs.get("src") for span in self._spans)
        inside = (target.partition("#") for target in targets if target and "://" not in target)
        return [
            ((self.path.parent / (file or self.path.name)).resolve(), anchor) for file, _, anchor in inside
        ]

    def anchors(self):
        """As GitHub makes them."""
        titles = (self._tokens[i + 1].content for i, t in enumerate(self._tokens) if t.type == "heading_open")
        return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


PATHS = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
PAGES = {path.resolve(): Page(path.relative_to(ROOT).as_posix()) for path in PATHS}


@pytest.fixture(scope="session")
def pages():
    return PAGES


@pytest.fixture(params=PAGES.values(), ids=lambda page: page.name)
def page(request):
    return request.param
