import ast
import os
import subprocess
import sys
import time
from pathlib import Path

import numba
import pytest

from lvqdash.kernel_cache import kernel_files, prune
from lvqdash.kernels import SCRATCH_SIZE, scratch
from lvqdash.version import source_files
from tests.support import ROOT


def kernels_in(path):
    functions = (node for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.FunctionDef))
    marks = {"kernel", "lean_kernel", "inlined_kernel", "view_kernel", "summing_kernel", "compact_kernel", "intrinsic"}
    return [node for node in functions if marks & set(map(ast.unparse, node.decorator_list))]


def test_the_hash_covers_the_files_that_hold_kernels_and_no_others():
    assert kernel_files() == [path for path in source_files() if kernels_in(path)]


@pytest.mark.parametrize("path", kernel_files(), ids=lambda path: path.stem)
def test_a_kernel_reads_nothing_from_a_file_outside_the_hash(path):
    tree = ast.parse(path.read_bytes())
    constants = [node.value for node in tree.body if isinstance(node, ast.Assign)]
    code = [*constants, *(statement for kernel in kernels_in(path) for statement in kernel.body)]
    read = {node.id for part in code for node in ast.walk(part) if isinstance(node, ast.Name)}
    imports = [node for node in tree.body if isinstance(node, ast.ImportFrom) and node.module.startswith("lvqdash")]
    sources = {node.module for node in imports if read & {name.name for name in node.names}}
    # The declaration of a rule's parameter stands beside its kernel, which never reads it.
    sources -= {"lvqdash.schema.parameters"} if path.parent.name == "rules" else set()
    assert {(ROOT / Path(*module.split("."))).with_suffix(".py") for module in sources} <= set(kernel_files())


@pytest.mark.parametrize(("days", "kept"), [((0.1, 2, 30), "0a"), ((8, 9, 30), "0")])
def test_stale_folders_are_pruned_and_nothing_else_is_touched(tmp_path, days, kept):
    files = {
        "0" * 16: "f.nbi",
        "a" * 16: "f.nbi",
        "b" * 16: "f.1.nbc",
        "c" * 16: "f.nbi",
        "d" * 16: "thesis.tex",
        "mine": "f.nbi",
    }
    for (name, file), age in zip(files.items(), (99, *days, 99, 99), strict=True):
        (tmp_path / name / "module").mkdir(parents=True)
        (tmp_path / name / "module" / file).touch()
        os.utime(tmp_path / name, (time.time() - age * 86400,) * 2)
    prune(tmp_path / ("0" * 16))
    assert "".join(sorted(folder.name[0] for folder in tmp_path.iterdir())) == f"{kept}dm"


def test_a_kernel_that_asks_for_too_much_scratch_space_raises():
    @numba.njit
    def last(size):
        work = numba.carray(scratch(size), size)
        work[size - 1] = 7.0
        return work[size - 1]

    assert last(SCRATCH_SIZE) == 7
    with pytest.raises(AssertionError, match="SCRATCH_SIZE"):
        last(SCRATCH_SIZE + 1)


@pytest.mark.slow
def test_a_damaged_kernel_is_compiled_again(tmp_path):
    program = "from lvqdash.rules.costs import rank_weight as g; print(g(0.0, 2, 0.0), len(g.stats.cache_misses))"

    def start():
        env = os.environ | {"LVQDASH_KERNEL_DIR": str(tmp_path)}
        return subprocess.check_output([sys.executable, "-c", program], env=env, text=True).split()

    assert start() == ["1.0", "1"]
    for damage in (lambda old: old[:20], lambda old: old[:900] + bytes(len(old) - 900)):
        (file,) = tmp_path.rglob("*.nbc")
        file.write_bytes(damage(file.read_bytes()))
        assert start() == ["1.0", "1"]
    assert start() == ["1.0", "0"]
