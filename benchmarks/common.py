"""Timing, reporting and the peers that several benchmarks share."""

import os
import tempfile
import time
import warnings
from contextlib import contextmanager

import numpy as np

from core import cache
from core.arrays import means
from core.models.features import Scaler


@contextmanager
def cold_cache():
    with tempfile.TemporaryDirectory() as home:
        os.environ["CUTFRONT_HOME"] = home
        cache._memory.clear()
        yield home


def timed(work, repeats=3):
    """The median seconds of some runs with nothing cached, and the last one's result."""
    seconds = []
    for _ in range(repeats):
        with cold_cache():
            began = time.perf_counter()
            result = work()
            seconds.append(time.perf_counter() - began)
    return float(np.median(seconds)), result


def report(what, measured, target=""):
    print(f"{what:<68} {measured:<28} {target}", flush=True)


class BoTorch:
    """BoTorch's default SingleTaskGP on setting means."""

    def __init__(self, sample):
        import torch
        from botorch.fit import fit_gpytorch_mll
        from botorch.models import SingleTaskGP
        from botorch.models.transforms import Normalize
        from gpytorch.mlls import ExactMarginalLogLikelihood

        warnings.simplefilter("ignore")
        torch.manual_seed(0)
        x, y = torch.tensor(sample.settings), torch.tensor(means(sample.y, sample.setting))
        self.model = SingleTaskGP(x, y[:, None], input_transform=Normalize(x.shape[1]))
        fit_gpytorch_mll(ExactMarginalLogLikelihood(self.model.likelihood, self.model))

    def predict(self, x):
        import torch

        return self.model.posterior(torch.tensor(x)).mean.detach().numpy()[:, 0]


class FullQuadratic:
    """Every term of the response surface, by least squares on rows."""

    def __init__(self, sample):
        from sklearn.linear_model import LinearRegression
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import PolynomialFeatures

        self.scaler = Scaler.fit(sample.x, np.zeros(sample.x.shape[1], dtype=bool))
        self.model = make_pipeline(PolynomialFeatures(2, include_bias=False), LinearRegression())
        self.model.fit(self.scaler(sample.x), sample.y)

    def predict(self, x):
        return self.model.predict(self.scaler(x))
