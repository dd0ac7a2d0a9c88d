import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from roomsmith.core import json_entries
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
        ("a.json", b'{\n"id": 1,\n}', "line 3, column 1.*Remove the comma"),
        ("a.json", b"// mine\n{}", "'// mine.*no comments"),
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


def test_a_bad_entry_of_a_list_costs_only_itself(tmp_path):
    twice = LINE.replace('"floor"', '"floor": [], "floor"')
    entries = [twice.encode(), LINE.encode("cp1252"), b"7", LINE.encode(), LINE[:-9].encode()]
    (tmp_path / "a.json").write_bytes(b"[" + b",\n".join(entries))
    *errors, room, cut_off = iter_rooms(tmp_path / "a.json")
    assert [str(error)[:20] for error in errors] == [
        "entry 1: the key 'fl",
        "entry 2: is not UTF-",
        "entry 3: the room: e",
    ]
    assert room == room_from_json(ROOM) and "line 5" in str(cut_off) and "Nothing after" in str(cut_off)


@given(limit=st.integers(300, 400), step=st.integers(1, 99), gap=st.sampled_from(["", "\n", " \n" * 400]))
def test_a_list_reads_the_same_however_little_of_it_is_held(tmp_path_factory, limit, step, gap):
    rooms = [ROOM | {"id": "],[" * number} for number in range(30)]
    text = f"{gap}[{gap}" + f"{gap},".join(map(json.dumps, rooms)) + f", {{{gap[:50]}?"
    (path := tmp_path_factory.getbasetemp() / "a.json").write_text(text)
    with pytest.raises(json.JSONDecodeError) as whole:
        json.loads(text)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_entries, "MAX_TEXT", limit)
        patch.setattr(json_entries, "_STEP", step)
        *found, error = iter_rooms(path)
    assert found == list(map(room_from_json, rooms))
    assert f"line {whole.value.lineno}, column {whole.value.colno}:" in str(error)


def test_a_giant_line_costs_only_itself(tmp_path):
    (tmp_path / "a.jsonl").write_text(f"{json.dumps(ROOM | {'x': 'y' * 10**7})}\n{json.dumps(ROOM)}")
    error, room = iter_rooms(tmp_path / "a.jsonl")
    assert "line 1: a room's text is over the limit of 8 MiB" in str(error) and room == room_from_json(ROOM)


def test_a_file_can_be_rewritten_while_it_is_read(tmp_path, bedroom):
    write_rooms([bedroom] * 200, tmp_path / "a.jsonl")
    write_rooms(iter_rooms(tmp_path / "a.jsonl"), tmp_path / "a.jsonl")
    assert read_rooms(tmp_path / "a.jsonl") == [bedroom] * 200
