"""The scores of our training beside plain Keras `fit`: `uv run python benchmarks/training.py`.

Both train the paper's network on one thread, on the same noisy responses of a made-up structure,
and are scored on records that neither has seen.
"""

import importlib
from collections.abc import Callable

import numpy as np

from vibscan.learning.classifier import predict, train_classifier
from vibscan.learning.features import log_magnitude
from vibscan.learning.metrics import confusion, macro_f1
from vibscan.learning.training import NetworkSettings

RECORDS, TEST_RECORDS, LINES, CHANNELS, CLASSES, MODES = 2048, 1536, 300, 8, 10, 12
NETWORKS = 5
SETTINGS = NetworkSettings(max_epochs=40)


def make_records(count: int) -> tuple[np.ndarray, np.ndarray]:
    """Features and labels of modal sums whose frequencies fall in a pattern set by the class."""
    random = np.random.default_rng(0)
    labels = random.integers(CLASSES, size=count)
    shifts = 0.01 * random.random((CLASSES, MODES))[labels]
    scatter = random.normal(0, 0.0025, (count, MODES))
    natural = np.linspace(1, 2.4, MODES) * (1 - shifts + scatter)
    poles = natural[:, None] ** 2 * (1 + 0.02j) - np.linspace(0.8, 2.5, LINES)[:, None] ** 2
    response = (1 / poles) @ random.normal(size=(MODES, CHANNELS))
    rms = np.sqrt(np.mean(np.abs(response) ** 2, axis=(1, 2)))
    response += 0.01 * rms[:, None, None] * random.normal(size=response.shape)
    return log_magnitude(response), labels


def with_vibscan(
    features: np.ndarray, labels: np.ndarray, validation: np.ndarray, test: np.ndarray, seed: int
) -> tuple[np.ndarray, int]:
    """The labels predicted for `test`, and the epochs run."""
    classifier = train_classifier(features, labels, validation, SETTINGS, seed, by_channel=False)
    return predict(classifier, test), classifier.networks[0].epochs


def with_keras(
    features: np.ndarray, labels: np.ndarray, validation: np.ndarray, test: np.ndarray, seed: int
) -> tuple[np.ndarray, int]:
    """The labels predicted for `test`, and the epochs run."""
    import keras

    keras.utils.set_random_seed(seed)
    mean, spread = features[~validation].mean(axis=0), features[~validation].std(axis=0)
    inputs, test = (((part - mean) / spread).reshape(len(part), -1) for part in (features, test))
    penalty = keras.regularizers.L2(SETTINGS.l2)
    model = keras.Sequential([keras.Input(inputs.shape[1:])])
    for _ in range(SETTINGS.layers):
        model.add(keras.layers.Dense(SETTINGS.neurons, "relu", kernel_regularizer=penalty))
        model.add(keras.layers.Dropout(SETTINGS.dropout))
    model.add(keras.layers.Dense(CLASSES, "softmax", kernel_regularizer=penalty))
    model.compile(keras.optimizers.Adam(SETTINGS.learning_rate), "sparse_categorical_crossentropy")
    counts = np.bincount(labels[~validation])
    history = model.fit(
        inputs[~validation],
        labels[~validation],
        batch_size=SETTINGS.batch,
        epochs=SETTINGS.max_epochs,
        validation_data=(inputs[validation], labels[validation]),
        class_weight=dict(enumerate(counts.mean() / counts)),
        callbacks=[
            keras.callbacks.EarlyStopping(patience=SETTINGS.patience, restore_best_weights=True)
        ],
        verbose=0,
    )
    return np.argmax(model(test), axis=1), len(history.epoch)


def prepare() -> tuple[np.ndarray, np.ndarray]:
    # First, so that it holds TensorFlow to one thread for both.
    importlib.import_module("vibscan.learning.epoch")
    return make_records(RECORDS + TEST_RECORDS)


def train_all(train: Callable, features: np.ndarray, labels: np.ndarray) -> str:
    development = features[:RECORDS], labels[:RECORDS], np.arange(RECORDS) % 5 == 0
    runs = [train(*development, features[RECORDS:], seed) for seed in range(NETWORKS)]
    scores = [macro_f1(confusion(labels[RECORDS:], guess, np.arange(CLASSES))) for guess, _ in runs]
    epochs = sum(epochs for _, epochs in runs)
    return f"{epochs} epochs, macro-F1 {np.mean(scores):.1f} ± {np.std(scores, ddof=1):.1f}"


if __name__ == "__main__":
    records = prepare()
    print(f"{NETWORKS} networks, {RECORDS} records, {LINES * CHANNELS} inputs")
    for name, train in {"vibscan": with_vibscan, "Keras fit": with_keras}.items():
        print(f"{name:10} {train_all(train, *records)}")
