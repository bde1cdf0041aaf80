import numpy as np
import pytest
from scipy import optimize, special

from vibscan.identification.decomposition import Decomposition, Welch, bell, decompose
from vibscan.identification.efdd import efdd
from vibscan.identification.learned import band_head, gate_head, welch_head
from vibscan.identification.learned.stepwise import HEADS, examples, stepwise, train_head
from vibscan.identification.simulation import three_storeys
from vibscan.learning.descent import Schedule

SCHEDULE = Schedule(batch=8, patience=20, max_epochs=150, learning_rate=3e-3)
PLACES = np.arange(gate_head.EXTREMES)


def stacked(rows):
    return {name: np.array([row[name] for row in rows], np.float32) for name in rows[0]}


def learn(head, data, schedule=SCHEDULE):
    held = np.arange(len(data[f"{head}_inputs"])) % 5 == 0
    return train_head(head, data, held, schedule, np.random.default_rng(0)).weights


def scaled(weights, inputs):
    return (inputs - weights["offset"]) / weights["scale"]


@pytest.fixture
def untrained():
    random = np.random.default_rng(0)
    heads = zip(HEADS, (welch_head, band_head, gate_head), strict=True)
    return {name: head.start(random) | {"offset": 0, "scale": 100} for name, head in heads}


def ringing(hertz, ratio, seconds, rate=32):
    """One knock in silence, on two channels: its correlation is the free decay itself."""
    time = np.maximum(np.arange(seconds * rate) / rate - seconds / 2, 0)
    omega = 2 * np.pi * hertz
    decay = np.exp(-ratio * omega * time) * np.sin(omega * np.sqrt(1 - ratio**2) * time)
    return np.outer(decay, [1, -0.5]), rate


@pytest.mark.parametrize("seconds", [40, 100, 300])
@pytest.mark.parametrize("heads", [HEADS, ("welch", "gate")])
def test_a_closed_form_decay_gives_its_mode_at_any_length(untrained, heads, seconds):
    weights = {head: untrained[head] for head in heads}
    [mode] = stepwise(weights, *ringing(8.0, 0.015, seconds), [8.01])
    assert mode.frequency_hz == pytest.approx(8.0, rel=2e-3)
    assert mode.damping_ratio == pytest.approx(0.015, rel=0.05)
    assert mode.real_shape == pytest.approx([1, -0.5])


def test_one_channel_is_enough(untrained):
    values, rate = ringing(8.0, 0.015, 300)
    [mode] = stepwise(untrained, values[:, :1], rate, [8.0])
    assert mode.damping_ratio == pytest.approx(0.015, rel=0.05)


def test_a_band_that_bends_the_envelope_is_refused(untrained):
    # The half-power band is 1.6 Hz wide, so ±0.2 Hz leaves a sinc.
    record = ringing(10.0, 0.08, 300)
    untrained["band"]["biases_1"] += [0.3, -0.3]
    untrained["band"]["weights_1"] *= 0
    [with_band] = stepwise(untrained, *record, [10.0])
    del untrained["band"]
    assert with_band.damping_ratio == stepwise(untrained, *record, [10.0])[0].damping_ratio


def test_a_peak_past_the_spectrum_has_no_mode(untrained):
    assert stepwise(untrained, *ringing(3.0, 0.02, 100), [3.0, 40.0])[1] is None


def test_examples_stack_and_ignore_the_unit():
    random = np.random.default_rng(0)
    (low, low_modes), (high, modes) = (three_storeys(f, 0.02, random, rate=64) for f in (1, 5))
    first, second = examples(low.values, 64, low_modes), examples(high.values, 64, modes)
    for name, array in examples(1e-4 * high.values, 64, modes).items():
        assert array.shape == first[name].shape
        np.testing.assert_allclose(array, second[name], atol=1e-4, equal_nan=False)


def test_neighbourhoods_side_by_side_keep_their_singular_values():
    values = np.random.default_rng(0).standard_normal((300 * 32, 3))
    peaks, setting = [1.0, 2.74, 9.5], Welch(0.02, 0.5, "hann")
    narrow, rate, centres = welch_head.side_by_side(values, 32, peaks)
    part = decompose(narrow, rate, rate / 2, setting)
    for peak, centre in zip(peaks, centres, strict=True):
        # The two grids of lines are offset, so the truth is Welch's sum written out.
        near = np.abs(part.hertz - centre) < 0.5
        turns = np.outer(part.hertz[near] - centre + peak, np.arange(1600) / 32)
        kernel = np.exp(-2j * np.pi * turns) * np.hanning(1601)[:-1]
        lines = np.stack([kernel @ values[i : i + 1600] for i in range(0, 8001, 800)], axis=2)
        singular = np.linalg.svd(lines, compute_uv=False) ** 2
        ratio = np.transpose([part.first, part.second])[near] / singular[:, :2]
        np.testing.assert_allclose(ratio, ratio.mean(), rtol=0.01)


def test_quality_terms_of_a_spike():
    first = np.array([9.0, 1, 1, 5, 1, 1, 9])
    spectrum = Decomposition(0.25, first, first / np.e**2, np.ones((7, 1)))
    assert welch_head.quality_terms(spectrum, 0.75) == pytest.approx((4, 2, 32**0.5))


@pytest.mark.parametrize(("seconds", "count"), [(340, 27), (300, 24), (100, 9), (30, 1)])
def test_only_settings_with_two_segments_are_offered(untrained, seconds, count):
    assert len(welch_head.ranked(untrained["welch"], np.zeros(8), seconds)) == count


def test_the_best_band_leaves_out_a_tone():
    hertz = np.arange(1000) * 0.01
    power = 1 / ((hertz - 5) ** 2 + 0.05**2) + 2000 * (np.abs(hertz - 5.5) < 0.005)
    of = bell(Decomposition(0.01, power, 0 * power, np.ones((1000, 1))), 5.0, [5.0])
    assert band_head.best_band(of, 0.01)[1] < 0.5


@pytest.mark.parametrize("seed", range(5))
def test_huber_line_agrees_with_scipy(seed):
    random = np.random.default_rng(seed)
    logs = -0.1 * PLACES + random.normal(0, 0.02, 32) + 2.0 * (random.random(32) < 0.15)
    gate = random.random(32)

    def cost(line):
        return gate @ special.huber(gate_head.HUBER, logs - line[0] + line[1] * PLACES)

    truth = optimize.minimize(cost, [0, 0.1], tol=1e-10).x[1]
    assert gate_head.huber_line(np, logs, gate)[0] == pytest.approx(truth, rel=1e-4)
    assert truth == pytest.approx(0.1, rel=0.03)


def test_determination_of_least_squares_is_the_squared_correlation():
    logs, gate = -0.1 * PLACES + np.random.default_rng(0).normal(0, 0.5, 32), PLACES < 20
    _, residuals, _ = gate_head.huber_line(np, logs, gate, rounds=1)
    truth = np.corrcoef(PLACES[:20], logs[:20])[0, 1] ** 2
    assert gate_head.determination(logs, residuals, gate) == pytest.approx(truth)


def test_the_gate_label_shuts_out_an_outlier_the_floor_and_the_end():
    logs = np.maximum(-0.04 * np.pi * (PLACES + 1), -0.04 * np.pi * 21)
    logs[8] += 0.5
    logs[28:] = np.nan
    opened = np.flatnonzero(gate_head.labels(logs, 0.04)["label"])
    assert opened.tolist() == [*range(7), *range(10, 20)]


def test_lstm_agrees_with_keras():
    import keras

    random = np.random.default_rng(0)
    weights = gate_head.start(random) | {"bias": random.normal(size=64).astype(np.float32)}
    signal = random.normal(size=(4, 6, 3)).astype(np.float32)
    layer = keras.layers.Bidirectional(keras.layers.LSTM(8, return_sequences=True))
    layer.build(signal.shape)
    arrays = weights["kernel"], weights["recurrent"], weights["bias"].reshape(2, -1)
    layer.set_weights([array[direction] for direction in (0, 1) for array in arrays])
    np.testing.assert_allclose(gate_head.lstm(np, weights, signal), layer(signal), atol=1e-5)


def test_welch_head_learns_a_planted_rule():
    random = np.random.default_rng(0)
    digits = random.integers(3, size=(330, 3))
    inputs = 50 + np.hstack([digits, np.zeros((330, 5))]) + random.normal(0, 0.05, (330, 8))
    index = digits @ [9, 3, 1]
    weights = learn(
        "welch", {"welch_inputs": inputs[30:], "welch_label": welch_head.TARGETS[index[30:]]}
    )
    for x, (resolution, overlap, window) in zip(inputs[:30], digits, strict=False):
        assert welch_head.ranked(weights, scaled(weights, x), 400)[0] == Welch(
            (0.005, 0.01, 0.02)[resolution],
            (0.3, 0.5, 0.7)[overlap],
            ("hann", "hamming", "blackman")[window],
        )


def test_band_head_learns_the_edges_of_a_plateau():
    random = np.random.default_rng(0)
    bands = band_head.BANDS[random.integers(16, size=(110, 3))]
    hertz = np.linspace(-1, 1, 32)
    inside = (bands[..., :1] < hertz) & (hertz < bands[..., 1:])
    inputs = inside[..., None] + random.normal(0, 0.05, (110, 3, 32, 7))
    data = {"band_inputs": inputs[10:], "band_label": bands[10:], "band_shares": np.ones((100, 3))}
    weights = learn("band", data)
    chosen = [band_head.ranked(weights, scaled(weights, x))[0] for x in inputs[:10, 0]]
    np.testing.assert_array_equal(chosen, bands[:10, 0])


def test_gate_head_learns_to_shut_at_the_noise_floor():
    random = np.random.default_rng(0)
    ratios, ends = random.uniform(0.04, 0.08, 230), random.integers(4, 7, 230)
    logs = -np.pi * ratios[:, None] * np.minimum(np.arange(1, 9), ends[:, None])
    rows = [
        gate_head.labels(y, ratio) | {"inputs": gate_head.channels(y), "shares": 1}
        for y, ratio in zip(logs, ratios, strict=True)
    ]
    weights = learn("gate", {f"gate_{k}": x[30:, None] for k, x in stacked(rows).items()})
    gates = gate_head.gates(weights, scaled(weights, gate_head.channels(logs[:30])))
    gated, plain = (gate_head.huber_line(np, logs[:30], g)[0] for g in (gates, np.ones(8)))
    assert gated == pytest.approx(np.pi * ratios[:30], rel=0.02)
    assert np.mean(plain / gated) < 0.8


@pytest.mark.slow
def test_trained_heads_beat_classical_efdd_on_fresh_records():
    random = np.random.default_rng(0)

    def records(count):
        for ratio in np.linspace(0.01, 0.08, count):
            yield three_storeys(random.integers(1, 6), ratio, random)

    data = stacked([examples(x.values, x.rate, modes) for x, modes in records(150)])
    weights = {head: learn(head, data) for head in ("welch", "gate")}
    errors = []
    for x, modes in records(50):
        peaks = [mode.frequency_hz for mode in modes]
        found = stepwise(weights, x.values, x.rate, peaks), efdd(x.values, x.rate, peaks)
        truth = [mode.damping_ratio for mode in modes]
        errors.append(np.array([[m.damping_ratio for m in each] for each in found]) / truth - 1)
    learned, classical = np.sqrt(np.mean(np.square(errors), axis=(0, 2)))
    assert learned < 0.8 * classical
