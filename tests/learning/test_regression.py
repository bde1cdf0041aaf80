import numpy as np
import pytest

from vibscan.learning.boosting import BOOSTERS, Boosting
from vibscan.learning.regression import Architecture, forward, initial_weights, train_regressor

SELU_GAIN, SELU_FLOOR = 1.0507009873554805, 1.6732632423543772


def selu(x):
    return SELU_GAIN * np.where(x > 0, x, SELU_FLOOR * np.expm1(x))


@pytest.mark.parametrize(("inputs", "convolutions"), [(20, 0), (20, 1), (23, 1), (31, 2)])
def test_the_network_is_equations_6_and_7_with_max_pooling(inputs, convolutions):
    random = np.random.default_rng(inputs)
    settings = Architecture(layers=1, neurons=7, kernels=3, convolutions=convolutions)
    shapes = initial_weights(inputs, 2, settings, random)
    weights = {name: random.normal(0, 0.3, each.shape) for name, each in shapes.items()}
    records = random.normal(size=(300, inputs))

    rows = [records[-1]]
    for layer in range(convolutions):
        kernels = weights[f"convolution{layer}_weights_0"].reshape(5, len(rows), 3).T
        biases = weights[f"convolution{layer}_biases_0"]
        sums = [sum(map(np.correlate, rows, kernel)) for kernel in kernels]
        rows = [selu(row + bias) for row, bias in zip(sums, biases, strict=True)]
        rows = [row[: len(row) // 2 * 2].reshape(-1, 2).max(axis=1) for row in rows]
    hidden = selu(np.transpose(rows).ravel() @ weights["weights_0"] + weights["biases_0"])
    expected = hidden @ weights["weights_1"] + weights["biases_1"]
    assert forward(np, weights, records, "selu")[-1] == pytest.approx(expected, rel=1e-6)


def examples(seed):
    """Inputs far from unit scale; two targets that follow two of them."""
    draws = np.random.default_rng(seed).random((600, 12))
    return 500 + 20 * draws, np.column_stack([0.4 * draws[:, 3], 0.3 * (draws[:, 8] > 0.5)])


def test_a_network_learns_a_known_map_and_reports_its_error_in_the_targets_units():
    settings = Architecture(layers=1, neurons=64, kernels=4, learning_rate=0.02, max_epochs=80)
    held, (inputs, targets) = examples(1), examples(2)
    network = train_regressor(examples(0), held, settings, np.random.default_rng(0))
    assert np.square(network.predict(inputs) - targets).mean() < targets.var(axis=0).mean() / 3
    error = np.square(network.predict(held[0]) - held[1]).mean()
    assert network.errors[:, 1].min() == pytest.approx(error, rel=1e-3)
    assert network.offset == pytest.approx(examples(0)[0].mean(axis=0))


@pytest.mark.parametrize("name", BOOSTERS)
def test_boosted_trees_learn_it_too_and_an_output_that_never_varies(name):
    pytest.importorskip(name, reason=f"{name} is not installed")
    learn, hold, test = ((x, np.column_stack([y, 0 * y])) for x, y in map(examples, range(3)))
    predict = BOOSTERS[name](learn, hold, Boosting(rounds=40, depth=3), 0)
    assert np.abs(predict(test[0]) - test[1]).mean() < 0.005
