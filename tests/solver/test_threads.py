import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import phonolearn
from phonosolver.progress import listening


def threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


@pytest.mark.parametrize(("setting", "expected"), [(None, {1}), ("2", {2})])
def test_the_library_limits_blas_while_it_works(setting, expected, monkeypatch):
    monkeypatch.delenv("OPENBLAS_NUM_THREADS", raising=False)
    if setting:
        monkeypatch.setenv("OPENBLAS_NUM_THREADS", setting)
    during = set()
    with threadpool_limits(2, "blas"), listening(lambda *_: during.update(threads())):
        phonolearn.fit("german", backend="sampler")
        assert (during, threads()) == (expected, {2})
