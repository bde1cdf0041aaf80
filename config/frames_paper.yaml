# The frame paper's study with its own networks and 10,000 epochs. It needs a cluster.
kind: frame
seed: 42
sampling: {modes: 5, most: 4, max_loss: 0.5}
noise: [0, 0.02, 0.05]
rivals: [dfnn, dcnn, xgboost, catboost]
frames:
  portal_frame:
    structure: structures/portal_frame.yaml
    samples: 20000
    network: {layers: 4, neurons: 500, kernels: 128, patience: 10000, max_epochs: 10000}
  building:
    structure: structures/building.yaml
    samples: 50000
    network: {layers: 6, neurons: 1200, kernels: 128, patience: 10000, max_epochs: 10000}
traps: {cases: 2000}
tuning: {max_epochs: 10000, neurons: [100, 200, 500, 1000], kernels: [32, 64, 128, 256]}
