"""The statistical physics of prototype learning.

The names here are the public interface; the modules beneath may change from release to release.
"""

from lvqdash.rules import Rule
from lvqdash.scenario.common import Cluster
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.scenario.equilibrium import Equilibrium
from lvqdash.scenario.simulation import Simulation
from lvqdash.scenario.studies import Asymptotics, ScheduleSearch
from lvqdash.schema.errors import ScenarioError
from lvqdash.schema.parameters import Schedule
from lvqdash.tasks import run
from lvqdash.version import __version__

__all__ = [
    "Asymptotics",
    "Cluster",
    "Dynamics",
    "Equilibrium",
    "Rule",
    "ScenarioError",
    "Schedule",
    "ScheduleSearch",
    "Simulation",
    "__version__",
    "run",
]
