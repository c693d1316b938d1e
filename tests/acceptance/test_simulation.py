from tests.simulation.journeys import Simulation


def test_a_small_simulation_breaks_no_promise(rig, gemini):
    result = Simulation(rig, gemini, hires=25, seed=3).run()
    assert not result["access faults"], str(result["access faults"])
    assert set(result["broken"].values()) == {0}, result
    assert min(result[key] for key in ("ready", "unready", "cancelled", "reminders")) > 0, result
