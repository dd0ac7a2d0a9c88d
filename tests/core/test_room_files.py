import json

import pytest

from roomsmith.core.errors import InputError
from roomsmith.core.room_files import iter_rooms, read_rooms, write_rooms
from roomsmith.core.room_json import room_from_json

ROOM = {"id": "café", "room_type": "office", "floor": [[0, 0], [3, 0], [3, 3], [0, 3]]}
LINE = json.dumps(ROOM, ensure_ascii=False)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.JSONL", f"\r\n{LINE}\r\n \r\n{LINE}"),
        ("a.jsonl", f"{LINE}\n\ufeff{LINE}\n"),
        ("a.json", json.dumps([ROOM, ROOM], indent=2).replace("\n", "\r\n")),
        ("a.json", json.dumps({"rooms": [ROOM, ROOM]})),
    ],
)
def test_files_as_people_save_them(tmp_path, name, text, encoding):
    (tmp_path / name).write_bytes(text.encode(encoding))
    assert read_rooms(tmp_path / name) == [room_from_json(ROOM)] * 2


def test_a_bad_line_costs_only_itself(tmp_path):
    twice = LINE.replace('"floor"', '"floor": [], "floor"')
    lines = [LINE[:-9].encode(), LINE.encode("cp1252"), twice.encode(), b"[" * 100_000, LINE.encode()]
    (tmp_path / "a.jsonl").write_bytes(b"\n".join(lines))
    *errors, room = iter_rooms(tmp_path / "a.jsonl")
    starts = [
        "line 1: broken JSON",
        "line 2: is not UTF-8",
        "line 3: the key 'floor' stands twice",
        "line 4: the",
    ]
    assert all(str(error).startswith(start) for error, start in zip(errors, starts, strict=True))
    assert room == room_from_json(ROOM)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", None, "cannot be read"),
        ("a.json", b"[]", "holds no room"),
        ("a.jsonl", b"\n", "holds no room"),
        ("a.json", b'{\n"id": 1,\n}', "line 3, column 1"),
        ("a.json", f"{LINE}\n{LINE}".encode(), "ending .jsonl"),
        ("a.jsonl", json.dumps(ROOM, indent=1).encode(), "ending .json"),
        ("a.json", b"\x89PNG\r\n\x1a\n", "not UTF-8"),
    ],
)
def test_a_file_that_cannot_be_read_is_named_with_the_cause(tmp_path, name, content, message):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name}: .*{message}"):
        read_rooms(tmp_path / name)


def test_a_file_can_be_rewritten_while_it_is_read(tmp_path, bedroom):
    write_rooms([bedroom] * 200, tmp_path / "a.jsonl")
    write_rooms(iter_rooms(tmp_path / "a.jsonl"), tmp_path / "a.jsonl")
    assert read_rooms(tmp_path / "a.jsonl") == [bedroom] * 200
