"""The names that the package offers. Whatever is imported here is public, and is listed in `lvqdash.__all__`."""

# ruff: noqa: F401
# mypy: implicit-reexport

from lvqdash.rules import Rule
from lvqdash.scenario.common import Cluster
from lvqdash.scenario.data import Data, Ranking
from lvqdash.scenario.dynamics import Asymptotics, Comparison, Dynamics
from lvqdash.scenario.equilibrium import Branches, Equilibrium, Landscape, Langevin, Profile, Transitions
from lvqdash.scenario.features import FeatureGroup
from lvqdash.scenario.searches import RuleSearch, ScheduleSearch
from lvqdash.scenario.simulation import Sample, Simulation, Walkthrough
from lvqdash.scenario.training_set import Batch, TrainingSet
from lvqdash.schema.errors import ScenarioError
from lvqdash.schema.parameters import Schedule
from lvqdash.tables.dataset import Dataset
from lvqdash.tasks.asymptotics import AsymptoticsResult
from lvqdash.tasks.batch import BatchResult
from lvqdash.tasks.branches import BranchesResult
from lvqdash.tasks.comparison import ComparisonResult
from lvqdash.tasks.data import DataResult
from lvqdash.tasks.dynamics import DynamicsResult
from lvqdash.tasks.equilibrium import EquilibriumResult
from lvqdash.tasks.landscape import LandscapeResult
from lvqdash.tasks.langevin import LangevinResult
from lvqdash.tasks.profile import ProfileResult
from lvqdash.tasks.ranking import RankingResult
from lvqdash.tasks.result import Result
from lvqdash.tasks.rule_search import RuleSearchResult
from lvqdash.tasks.run import run
from lvqdash.tasks.sample import SampleResult
from lvqdash.tasks.schedule import ScheduleResult
from lvqdash.tasks.simulation import SimulationResult
from lvqdash.tasks.sweep import SweepResult
from lvqdash.tasks.training_set import TrainingSetResult
from lvqdash.tasks.transitions import TransitionsResult
from lvqdash.tasks.walkthrough import WalkthroughResult
from lvqdash.version import __version__
