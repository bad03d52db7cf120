from meldhall.stream.sealing import is_entry_of
from meldhall.table.events import MatchEnded
from meldhall.tournament.events import Created
from tests.tournament.evening import STREAM, Evening


def test_an_entrys_type_is_not_taken_from_its_data_or_from_a_damaged_line():
    line = Evening().lines(STREAM)[0].replace(b'"data":{', b'"data":{"type":"match_ended",')
    assert b"match_ended" in line
    assert is_entry_of(line, Created)
    assert not is_entry_of(line, MatchEnded)
    assert not is_entry_of(line[:-9], Created)
