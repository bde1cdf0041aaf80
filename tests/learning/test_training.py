import numpy as np
import pytest

from vibscan.learning import descent, training
from vibscan.learning.layers import draw_dropout
from vibscan.learning.network import probabilities
from vibscan.learning.training import NetworkSettings, train_network
from vibscan.values.errors import InputError

SMALL = {"layers": 2, "neurons": 16}


def clusters(records=150, width=6, classes=3):
    targets = np.arange(records) % classes
    inputs = np.random.default_rng(0).normal(size=(records, width)) + 2 * np.eye(width)[targets]
    return inputs.astype(np.float32), targets, np.arange(records) % 5 == 0


def train(inputs, targets, validation, seed=0, **changes):
    settings = NetworkSettings(**SMALL | changes)
    return train_network(inputs, targets, validation, settings, np.random.default_rng(seed))


@pytest.mark.parametrize(
    "optimiser",
    ["adam", "adamax", *(pytest.param(x, marks=pytest.mark.slow) for x in ("rmsprop", "sgd"))],
)
def test_weights_and_losses_are_those_of_keras_on_the_same_batches(monkeypatch, optimiser):
    inputs, targets, validation = clusters()
    targets[:60] = 0
    draw, initialise, epochs, starts = descent.batches, training._initial_weights, [], []
    monkeypatch.setattr(descent, "batches", lambda *given: record(epochs, draw(*given)))
    monkeypatch.setattr(
        training, "_initial_weights", lambda *given: record(starts, initialise(*given))
    )
    changes = {"dropout": 0, "l2": 0.01, "max_epochs": 3, "scaling": "none", "optimiser": optimiser}
    network = train(inputs, targets, validation, **changes)

    import keras

    layers = [
        keras.layers.Dense(size, activation, kernel_regularizer=keras.regularizers.L2(0.01))
        for size, activation in [(16, "relu"), (16, "relu"), (3, "softmax")]
    ]
    model = keras.Sequential([keras.Input((6,)), *layers])
    for layer, *start in zip(layers, *training._unpad(starts[0], [6, 16, 16, 3]), strict=True):
        layer.set_weights(start)
    descender = keras.optimizers.get({"class_name": optimiser, "config": {"learning_rate": 1e-3}})
    model.compile(descender, "sparse_categorical_crossentropy")
    counts = np.bincount(targets[~validation])
    for rows, _ in epochs:
        order = rows.ravel()[: counts.sum()]
        history = model.fit(
            inputs[~validation][order],
            targets[~validation][order],
            class_weight=dict(enumerate(counts.sum() / (3 * counts))),
            validation_data=(inputs[validation], targets[validation]),
            shuffle=False,
            verbose=0,
        )
    for layer, weight, bias in zip(layers, network.weights, network.biases, strict=True):
        np.testing.assert_allclose(weight, layer.get_weights()[0], atol=1e-5)
        np.testing.assert_allclose(bias, layer.get_weights()[1], atol=1e-5)
    assert network.validation_loss == pytest.approx(history.history["val_loss"][0], rel=1e-5)
    np.testing.assert_allclose(probabilities(network, inputs), model(inputs), atol=1e-5)


def record(calls, result):
    calls.append(result)
    return result


def test_an_epoch_takes_each_record_once_and_drops_the_set_share_of_neurons():
    random = np.random.default_rng(0)
    rows, shares = descent.batches(100, 32, random)
    assert sorted(rows[shares > 0]) == list(range(100))
    np.testing.assert_allclose(shares.sum(axis=1), 1)
    kept, boost = draw_dropout((4, 5, 32, 100), 0.3, random).values()
    assert [kept.mean(), *1 / boost] == pytest.approx([0.7] * 5, abs=0.01)


def test_training_stops_after_its_patience_with_the_best_weights():
    changes = {"learning_rate": 0.03, "patience": 4}
    stopped = train(*clusters(), **changes)
    assert 5 < stopped.epochs < 200
    best = train(*clusters(), **changes, max_epochs=stopped.epochs - 4)
    before = train(*clusters(), **changes, max_epochs=stopped.epochs - 5)
    assert stopped.validation_loss == best.validation_loss < before.validation_loss
    np.testing.assert_array_equal(stopped.weights[0], best.weights[0])


@pytest.mark.parametrize("scaling", ["standard", "minmax"])
def test_validation_records_reach_neither_scaling_nor_weights(scaling):
    inputs, targets, validation = clusters()
    inputs[:, -1] = -7.3
    network = train(inputs, targets, validation, scaling=scaling, max_epochs=1)
    inputs[validation] += 50
    targets[validation] = 0
    other = train(inputs, targets, validation, scaling=scaling, max_epochs=1)
    np.testing.assert_array_equal(network.weights[0], other.weights[0])
    scaled = (inputs[~validation] - other.offset) / other.scale
    low, high = (np.mean, np.std) if scaling == "standard" else (np.min, np.max)
    np.testing.assert_allclose(low(scaled, axis=0), 0, atol=1e-5)
    np.testing.assert_allclose(high(scaled, axis=0), [1, 1, 1, 1, 1, 0], atol=1e-5)


def test_the_seed_alone_decides_the_weights():
    first, other, again = (train(*clusters(), seed, max_epochs=2).weights[0] for seed in (1, 2, 1))
    np.testing.assert_array_equal(first, again)
    assert not np.allclose(first, other)


def test_networks_of_like_size_share_a_compilation():
    from vibscan.learning.epoch import epoch_of

    run_epoch = epoch_of(training.cross_entropy, "adam")
    train(*clusters(), max_epochs=1)
    traces = run_epoch.experimental_get_tracing_count()
    train(*clusters(records=333, width=20, classes=8), max_epochs=2, dropout=0.1, l2=0)
    assert run_epoch.experimental_get_tracing_count() == traces


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_divergence_is_reported():
    with pytest.raises(InputError, match="diverged"):
        train(*clusters(), l2=1e39)
