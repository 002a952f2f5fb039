"""The one place that calls OR-Tools. Its answers are floating-point, so callers check them."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from phonosolver.arrays import Floats
from phonosolver.progress import announce

LARGEST_WHOLE = 10**9
"""An integer program tries no value above this."""
_FEW_TERMS = 2000
"""So many are quicker to add one by one than scipy is to import."""
_PATIENCE = 0.1
"""Seconds between looks at an integer program."""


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
    from ortools.linear_solver.python import model_builder_helper as ortools

    height, width = rows.shape
    model: Any = ortools.ModelBuilderHelper()  # its stubs give arrays impossible shapes
    _load(
        model,
        np.full(width, costs, float),
        rows,
        np.full(height, at_least, float),
        np.full(width, floors, float),
    )
    solver: Any = ortools.ModelSolverHelper("sat" if whole else "glop")
    if whole:
        for variable in range(width):
            model.set_var_integrality(variable, True)
        # One worker gives repeatable answers. By default CP-SAT takes Ctrl-C for itself.
        solver.set_solver_specific_parameters(
            f"num_workers:1 linearization_level:2 mip_max_bound:{LARGEST_WHOLE} "
            "catch_sigint_signal:false"
        )
        _solve_interruptibly(solver, model)
    else:
        # Presolve costs more than it saves on programs of this size.
        solver.set_solver_specific_parameters("use_preprocessing:false use_dual_simplex:true")
        solver.solve(model)
    if solver.status() != ortools.SolveStatus.OPTIMAL:
        return None
    return Optimum(solver.variable_values(), np.zeros(0) if whole else solver.dual_values())


def _solve_interruptibly(solver: Any, model: Any) -> None:
    """Solve in another thread, since Python hears Ctrl-C only between its own steps."""
    from concurrent.futures import ThreadPoolExecutor, wait

    with ThreadPoolExecutor(1) as pool:
        solving = pool.submit(solver.solve, model)
        try:
            while wait([solving], _PATIENCE).not_done:
                announce("Looking for the least whole numbers")
        finally:
            while not solving.done():
                solver.interrupt_solve()
                wait([solving], _PATIENCE)
    solving.result()


def _load(model: Any, costs: Floats, rows: NDArray[Any], at_least: Floats, floors: Floats) -> None:
    row, column = np.nonzero(rows)
    values, no_ceiling = rows[row, column].astype(float), np.full(len(costs), np.inf)
    if len(values) > _FEW_TERMS:
        from scipy.sparse import csr_matrix

        matrix = csr_matrix(
            (values, column, np.searchsorted(row, range(len(rows) + 1))), rows.shape
        )
        model.fill_model_from_sparse_data(
            floors, no_ceiling, costs, at_least, at_least + np.inf, matrix
        )
        return
    variables = model.add_var_array_with_bounds(floors, no_ceiling, np.zeros(len(costs), bool), "")
    model.set_objective_coefficients(variables.tolist(), costs.tolist())
    for bound in at_least.tolist():
        model.set_constraint_lower_bound(model.add_linear_constraint(), bound)
    for term in zip(row.tolist(), column.tolist(), values.tolist()):
        model.add_term_to_constraint(*term)
