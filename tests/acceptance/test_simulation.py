from tests.simulation.journeys import Simulation


def test_a_small_simulation_breaks_no_promise(rig, gemini):
    result = Simulation(rig, gemini, hires=12, seed=3).run()
    assert not result["faults"], str(result["faults"])
    seen = ("ready", "unready", "cancelled", "task reminders", "other reminders")
    assert min(result[key] for key in seen) > 0, result
