"""The one place that calls OR-Tools. Its answers are floating-point, so callers check them."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from ortools.linear_solver.python import model_builder_helper as ortools
from scipy.sparse import csr_matrix

from phonosolver.arrays import Floats


class Optimum(NamedTuple):
    """The variables' values, and each row's dual value (none for an integer program)."""

    values: Floats
    duals: Floats


def minimize(
    costs: ArrayLike,
    rows: NDArray[Any],
    at_least: ArrayLike,
    floors: ArrayLike = 0.0,
    *,
    whole: bool = False,
) -> Optimum | None:
    """Minimise `costs @ x` where `rows @ x >= at_least` and `x >= floors`.

    None means only that no optimum was found: GLOP also reports feasible programs with huge
    solutions as abnormal or infeasible.

    >>> minimize([1, 1], np.array([[1, -1]]), 1, floors=1).values.tolist()
    [2.0, 1.0]
    """
    height, width = rows.shape
    # The stubs of these classes give their arrays impossible shapes.
    model: Any = ortools.ModelBuilderHelper()
    model.fill_model_from_sparse_data(
        np.full(width, floors, float),
        np.full(width, np.inf),
        np.full(width, costs, float),
        np.full(height, at_least, float),
        np.full(height, np.inf),
        _sparse(rows),
    )
    solver: Any = ortools.ModelSolverHelper("scip" if whole else "glop")
    if whole:
        for variable in range(width):
            model.set_var_integrality(variable, True)
        solver.set_solver_specific_parameters("limits/gap = 0")
    else:
        # Presolve costs more than it saves on programs of this size.
        solver.set_solver_specific_parameters("use_preprocessing:false use_dual_simplex:true")
    solver.solve(model)
    if solver.status() != ortools.SolveStatus.OPTIMAL:
        return None
    return Optimum(solver.variable_values(), np.zeros(0) if whole else solver.dual_values())


def _sparse(rows: NDArray[Any]) -> csr_matrix:
    """Several times faster than `csr_matrix(rows)` on tiny matrices."""
    row, column = np.nonzero(rows)
    starts = np.searchsorted(row, np.arange(len(rows) + 1)).astype(np.int32)
    parts = (rows[row, column].astype(float), column.astype(np.int32), starts)
    return csr_matrix(parts, shape=rows.shape)
