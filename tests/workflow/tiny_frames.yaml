kind: frame
name: tiny
frames:
  "1":
    structure: ../../config/structures/portal_frame.yaml
    samples: 1500
    network: {layers: 1, neurons: 32, kernels: 2, learning_rate: 0.02, max_epochs: 30}
    boosting: {rounds: 10, depth: 3, learning_rate: 0.5, inputs: 0.3}
    proposer: {layers: 1, neurons: 64, learning_rate: 0.005}
test: 0.02
noise: [0.02]
rivals: [dcnn, xgboost, catboost]
spot_check: 1
traps: null
