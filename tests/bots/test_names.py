from typing import get_args

from meldhall.bots.house import STRATEGIES
from meldhall.names.spelling import HouseBot


def test_the_bots_that_may_be_asked_for_are_those_that_play():
    assert set(get_args(HouseBot)) == set(STRATEGIES)
