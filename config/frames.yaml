# The frame paper's study, with networks far smaller than its own (see frames_paper.yaml), which are
# trained until they stop improving. docs/configuration.md lists every key.
kind: frame
seed: 42
sampling: {modes: 5, most: 4, max_loss: 0.5}
noise: [0, 0.02, 0.05]
rivals: [dfnn, dcnn, xgboost, catboost]
frames:
  portal_frame:
    structure: structures/portal_frame.yaml
    samples: 20000
    network: {layers: 2, neurons: 256, kernels: 8, patience: 15, max_epochs: 500}
    boosting: {rounds: 200, depth: 5, learning_rate: 0.15, bins: 64, inputs: 0.2}
  building:
    structure: structures/building.yaml
    samples: 50000
    network: {layers: 2, neurons: 128, kernels: 4, learning_rate: 0.002, patience: 6, max_epochs: 500}
    boosting: {rounds: 15, depth: 5, learning_rate: 0.4, bins: 32, inputs: 0.1}
