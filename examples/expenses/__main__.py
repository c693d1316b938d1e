"""One claim on a throwaway database, with a scripted model and a clock that skips ahead."""

from dayone.durable.testing import ScriptedModel, Trial
from examples.expenses import main


async def show(action: str, key: str, **details: object) -> None:
    print(f"{trial.clock():%A %d %B}: {action} {details}")


main.office, main.reviewer.model = show, ScriptedModel(("ask_manager", {"review": "A usual fare."}))
trial = Trial(main.Expenses())
trial.send(main.ClaimSubmitted(case_id="taxi", amount=42, purpose="Taxi to the airport"))
trial.wait(days=4)
for _ in range(2):  # The manager clicks twice.
    trial.send(main.ClaimDecided(case_id="taxi", approved=True))
