"""Real models, against what their own libraries say of them."""

import normflows as nf
import numpy as np
import pytest
import torch
import zuko
from nflows import distributions, flows, transforms

from warpweft import Figure

CONTEXT = torch.tensor([0.5, -1.0, 2.0])


@pytest.fixture(autouse=True)
def seeded():
    torch.set_num_threads(1)
    torch.manual_seed(0)


def moons(count):
    angle, side = torch.rand(count) * torch.pi, torch.randint(2, (count, 1)) * 2 - 1
    return side * torch.stack([angle.cos() - 0.5, angle.sin() - 0.25], dim=1) + 0.08 * torch.randn(count, 2)


def real_nvp(base=None, depth=8):
    layers = []
    for _ in range(depth):
        layers += [nf.flows.AffineCouplingBlock(nf.nets.MLP([1, 32, 32, 2], init_zeros=True))]
        layers += [nf.flows.Permute(2, mode="swap")]
    model = nf.NormalizingFlow(base or nf.distributions.DiagGaussian(2), layers)
    return model, model.log_prob


def spline():
    model = zuko.flows.NSF(2, transforms=3, hidden_features=(32, 32))
    return model, lambda x: model().log_prob(x)


def maf(context=None):
    layers = []
    for _ in range(5):
        layers += [transforms.ReversePermutation(2), transforms.MaskedAffineAutoregressiveTransform(2, 32, context)]
    base = distributions.StandardNormal([2])
    if context:
        base = distributions.ConditionalDiagonalNormal([2], torch.nn.Linear(context, 4))
    model = flows.Flow(transforms.CompositeTransform(layers), base)
    return model, lambda x: model.log_prob(x, CONTEXT.expand(len(x), -1) if context else None)


def conditional_spline():
    model = zuko.flows.NSF(2, 3, transforms=2)
    return model, lambda x: model(CONTEXT).log_prob(x)


def conditional_normflows():
    layers = [nf.flows.MaskedAffineAutoregressive(2, 16, context_features=3), nf.flows.LULinearPermute(2)]
    model = nf.ConditionalNormalizingFlow(nf.distributions.DiagGaussian(2), layers)
    return model, lambda x: model.log_prob(x, CONTEXT.expand(len(x), -1))


def uniform_base():
    base = zuko.lazy.UnconditionalDistribution(
        zuko.distributions.BoxUniform, -torch.ones(2), torch.ones(2), buffer=True
    )
    model = zuko.lazy.Flow([zuko.flows.MaskedAutoregressiveTransform(2)], base)
    return model, lambda x: model().log_prob(x)


def mixture_base():
    return real_nvp(nf.distributions.GaussianMixture(2, 2, loc=[[-1, 0], [1, 0.5]], scale=[[0.5, 0.5]] * 2), 2)


def train(model, log_prob, steps):
    optimiser = torch.optim.Adam(model.parameters(), 5e-3)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, steps)
    for _ in range(steps):
        optimiser.zero_grad()
        loss = -log_prob(moons(256)).mean()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimiser.step()
        schedule.step()
    return loss.item()


def median_error(seen, log_prob, points):
    expected = log_prob(points).detach().numpy()
    return np.median(abs(np.array(seen["logDensity"]) - expected)[np.isfinite(expected)])


@pytest.mark.parametrize(("make", "depth"), [(real_nvp, 8), (spline, 3), (maf, 5)])
def test_a_flow_trained_on_moons_agrees_with_its_library(make, depth, in_browser):
    model, log_prob = make()
    # The best Gaussian reaches 1.9.
    assert train(model, log_prob, 500) < 1.2
    points = moons(2000)
    seen = in_browser(Figure.from_flow(model, data=points), points=points.numpy())
    error = median_error(seen, log_prob, points)
    print(f"{make.__name__}: median error {error:.4f} nats; the page says {seen['errors']}")
    assert error < 0.05
    assert error / 3 < seen["errors"][0] < 3 * error
    assert seen["duration"] == depth


@pytest.mark.parametrize(
    ("make", "context"),
    [
        (conditional_spline, CONTEXT),
        (conditional_normflows, CONTEXT.tolist()),
        (lambda: maf(3), CONTEXT[None]),
        (uniform_base, None),
        (mixture_base, None),
    ],
)
def test_contexts_and_other_bases_are_read(make, context, in_browser):
    model, log_prob = make()
    points = 0.5 * moons(500)
    seen = in_browser(Figure.from_flow(model, context=context), points=points.numpy())
    assert max(median_error(seen, log_prob, points), seen["errors"][0]) < 0.05


def test_forward_starts_from_the_model_s_own_base_and_the_model_is_left_alone(in_browser):
    model, log_prob = real_nvp(depth=2)
    train(model, log_prob, 20)
    model.q0.loc.data += 3
    base = model.q0(200)[0].detach()
    random_state = torch.get_rng_state()
    seen = in_browser(Figure.from_flow(model), base=base.numpy())
    assert np.median(abs(seen["forward"] - model(base).detach().numpy().ravel())) < 1e-3
    assert model.training and model.q0.loc.dtype == torch.float32
    assert torch.equal(torch.get_rng_state(), random_state)


def test_layers_without_an_inverse_in_closed_form_are_shown(in_browser):
    model = nf.NormalizingFlow(nf.distributions.DiagGaussian(2), [nf.flows.Planar((2,)), nf.flows.Radial((2,))])
    assert in_browser(Figure.from_flow(model))["errors"][0] < 0.05


def test_what_cannot_be_shown_is_refused():
    with pytest.raises(ValueError, match="Layer 1 is not a map of the plane"):
        Figure.from_flow(zuko.flows.MAF(3))
    with pytest.raises(ValueError, match="one context"):
        Figure.from_flow(zuko.flows.MAF(2, 3), context=torch.zeros(4, 3))
    with pytest.raises(ValueError, match="context"):
        Figure.from_flow(zuko.flows.MAF(2, 3))
    with pytest.raises(TypeError, match="Linear is not a flow"):
        Figure.from_flow(torch.nn.Linear(2, 2))
