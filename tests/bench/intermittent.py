"""`meldhall`, but its ledger works in only half of the seconds, in which it also makes up for the others."""

from time import monotonic


def ledger_is_on(moment):
    """In the Thue-Morse order, which cancels a drift of the machine's speed and is in step with no periodic job."""
    return int(moment).bit_count() % 2 == 1


if __name__ == "__main__":
    from meldhall_services.cli.main import app
    from meldhall_services.scoring import ledger_work

    enter_some = ledger_work.enter_some

    async def enter_if_on(context):
        return await enter_some(context) if ledger_is_on(monotonic()) else 0

    ledger_work.enter_some = enter_if_on
    ledger_work.LOOK_EVERY /= 2  # so that there are as many commits as ever
    app(prog_name="meldhall")
