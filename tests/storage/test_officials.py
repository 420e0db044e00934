import pytest

from storage import matches, officials
from storage.records import Official
from tests.samples import report, store


@pytest.mark.parametrize(
    ("names", "fullest"),
    [
        (["T Whistle", "Tin Whistle", "T. Whistle", "WHISTLE, Tin"], ["Tin Whistle"] * 4),
        (["T Whistle", "Tin Whistle", "Tinny Whistle"], ["Tinny Whistle"] * 3),
        (["T Whistle", "Tin Whistle", "Toy Whistle"], ["T Whistle", "Tin Whistle", "Toy Whistle"]),
        (["P Whistle", "Tin Whistle", "T Hooter"], ["P Whistle", "Tin Whistle", "T Hooter"]),
        (["É O'Hooter", "Echo OHooter", "?"], ["Echo OHooter", "Echo OHooter", "?"]),
    ],
)
def test_one_official_has_one_name(names, fullest):
    assert [officials.fullest_names(names)[name] for name in names] == fullest


def test_crews_come_from_one_source_and_leave_out_assistants(db):
    named = (Official("referee", "Tin Whistle"), Official("assistant referee", "Flag Pole"))
    store(
        db,
        report("Atlantis", "Camelot", score=(1, 0), officials=(Official("referee", "T Wistle"),)),
        report("Camelot", "Atlantis", "2024-09-14T14:00", (1, 0), officials=(Official("referee", "T Whistle"),)),
    )
    store(db, report("Atlantis", "Camelot", score=(1, 0), source="premier_league", officials=named))
    ids = [match.match_id for match in matches.load(db, "cup")]
    assert officials.crews(db, ids) == {match_id: ["Tin Whistle"] for match_id in ids}
    assert officials.crews(db, ids[1:]) == {ids[1]: ["T Whistle"]}
