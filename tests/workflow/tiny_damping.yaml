kind: damping
name: tiny
excitations: [floors]
records:
  first_hertz: {low: 2, high: 3, count: 2}
  damping_ratio: {low: 0.01, high: 0.03, count: 5}
  rate: 64
training: {max_epochs: 20}
