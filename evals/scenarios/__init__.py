"""Each scenario: a workspace, what the user says, and what must be true afterwards."""

from evals.scenarios import (
    basics,
    connector,
    further,
    past,
    present,
    second_year,
    trust,
    unclear,
    upkeep,
)

SCENARIOS = {
    **basics.SCENARIOS,
    **connector.SCENARIOS,
    **past.SCENARIOS,
    **present.SCENARIOS,
    **trust.SCENARIOS,
    **upkeep.SCENARIOS,
    **further.SCENARIOS,
    **unclear.SCENARIOS,
    **second_year.SCENARIOS,
}
