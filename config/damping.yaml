# The damping paper's study at its full size. docs/configuration.md lists every key.
kind: damping
seed: 42
excitations: [floors, base]
records:
  first_hertz: {low: 1, high: 5, count: 5}
  damping_ratio: {low: 0.01, high: 0.08, count: 71}
  seconds: 300
  rate: 256
  snr_db: 35
validation: 0.2
training: {max_epochs: 1000, patience: 1000, batch: 8, learning_rate: 0.001, l2: 0.0001}
