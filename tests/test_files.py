import os

import pytest

from travel_agent.common.files import make_private_dir, read_text, write_atomically
from travel_agent.common.texts import RefusalError

SIMPLIFIED = "名称,门票\n故宫博物院,60\n颐和园,30\n"
TRADITIONAL = "名稱,門票\n故宮博物院,350\n龍山寺,免費\n"
WESTERN = "name,price\nMusée d’Orsay,€16\nSchönbrunn,£20\n"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *(
            (SIMPLIFIED, name)
            for name in ("utf-8", "utf-8-sig", "gb18030", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
        ),
        (TRADITIONAL, "big5"),
        (TRADITIONAL, "gb18030"),
        (WESTERN, "cp1252"),
        ('{"a": "自驾"}', "gb18030"),
        ('{"a": "步行"}', "gb18030"),
        ('{"a": "步行"}', "big5"),
        ("Musée", "cp1252"),
        ("Café", "cp1252"),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_text_reads_the_same_however_it_was_saved(tmp_path, text, encoding, line_end):
    (tmp_path / "a").write_bytes(text.replace("\n", line_end).encode(encoding))
    assert read_text(tmp_path / "a") == text


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (SIMPLIFIED.encode()[:-6], "cut off .* line 3"),
        (SIMPLIFIED.encode("gb18030")[:-5], "cut off .* line 3"),
        (SIMPLIFIED.encode().replace(b"60", b"\xff"), "not a text file"),
        (b"PK\x03\x04" + bytes(range(256)), "not a text file"),
        (b"x" * 1001, "too large"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, data, cause):
    (tmp_path / "a").write_bytes(data)
    with pytest.raises(RefusalError, match=cause):
        read_text(tmp_path / "a", max_bytes=1000)


def test_a_wrong_path_is_named(tmp_path):
    (tmp_path / "file").touch()
    for act, cause in (
        (lambda: read_text(tmp_path / "none"), "no file at"),
        (lambda: read_text(tmp_path), "is a folder"),
        (lambda: write_atomically(tmp_path, ""), "is a folder"),
        (lambda: write_atomically(tmp_path / "none" / "a", ""), "none does not exist"),
        (lambda: make_private_dir(tmp_path / "file" / "a"), "a file is in its way"),
    ):
        with pytest.raises(RefusalError, match=cause):
            act()


@pytest.mark.skipif(os.name == "nt", reason="POSIX modes and links")
def test_what_is_written_is_private_and_a_link_stays_a_link(tmp_path):
    make_private_dir(tmp_path / "a" / "b")
    file, link = tmp_path / "a" / "b" / "file", tmp_path / "link"
    link.symlink_to(file)
    write_atomically(link, "西湖\r\n")
    assert link.is_symlink() and file.read_bytes() == "西湖\r\n".encode()
    assert [path.stat().st_mode & 0o777 for path in (tmp_path / "a", file.parent, file)] == [0o700, 0o700, 0o600]
    assert list(file.parent.iterdir()) == [file]
