# The values that the tank paper prints, for display beside ours. No computation reads them.
# "Computationally Efficient Damage Detection in Liquid-Containing Tanks Using Coarse Finite
# Element Modeling and Genetic Algorithm-Based Feature Selection". Scores are in percent.
# A list counts modes or classes from 1.
Table 2:  # Hz
  fill 0: [198.57, 198.83, 220.28, 226.92, 256.34]
  fill 0.25: [188.34, 189.65, 208.48, 211.21, 232.01]
  fill 0.5: [104.99, 105.64, 108.80, 113.24, 115.17]
  fill 0.75: [58.21, 59.80, 63.11, 65.87, 73.99]
  fill 1: [35.24, 36.95, 38.20, 42.61, 46.20]
Table 3:
  alpha: 0.5714286  # 0.4 / 0.7
  beta_1: 0.25  # from the text of §4.9
  beta_2: 0.2
  xi: 0.03571429  # 1 / 28
  n_selection: 4
  n_sa: 5
  n_folds: 10
  t_dnn0: 0.02
  n_raw: 1000
  t_fm: 2.21
  g: 200
  p_0: 100
  t_c: 5  # the text says 10
  n_ds: 1280
  n_lc: 1
  n_oc: 4
  r_train: 0.7
§4.9:
  t_1: 7920640
  total_3: 0.39
  saving_2: 0.32
  saving_3: 0.39
  saving_3_over_2: 0.07
  least_t_fm: 0.007
  greatest_xi: 0.13
Figure 11:  # seconds for one record
  fine: 2210
  coarse: 79
Figure 14:  # percent by which Method 3 undercuts Method 2
  time: 11
  storage: 28
Table 4:
  level:
    method1: {clean: 92.40, 40dB: 92.01, 30dB: 90.61, 20dB: 88.29, 10dB: 81.78}
    method2: {clean: 92.46, 40dB: 92.35, 30dB: 90.10, 20dB: 87.47, 10dB: 79.84}
    method3: {clean: 90.12, 40dB: 89.77, 30dB: 89.15, 20dB: 88.02, 10dB: 82.62}
  sector:
    method1: {clean: 85.96, 40dB: 85.41, 30dB: 84.23, 20dB: 82.81, 10dB: 76.61}
    method2: {clean: 85.45, 40dB: 84.87, 30dB: 83.32, 20dB: 81.21, 10dB: 75.57}
    method3: {clean: 83.49, 40dB: 83.19, 30dB: 82.93, 20dB: 82.54, 10dB: 78.66}
  severity:
    method1: {clean: 92.90, 40dB: 91.74, 30dB: 90.94, 20dB: 89.96, 10dB: 85.70}
    method2: {clean: 92.14, 40dB: 90.39, 30dB: 89.91, 20dB: 89.32, 10dB: 83.41}
    method3: {clean: 91.14, 40dB: 90.14, 30dB: 89.71, 20dB: 89.61, 10dB: 87.62}
Table 5:  # F1 of each level; the macro-F1 is in Table 4
  method1:
    clean: [71.4, 100.0, 100.0, 97.5, 96.1, 95.0, 92.1, 92.4, 92.4, 92.4]
    20dB: [92.7, 95.6, 93.8, 90.6, 85.9, 84.9, 80.9, 86.8, 85.4, 86.0]
    10dB: [77.8, 90.7, 88.6, 85.2, 79.7, 78.6, 74.5, 81.7, 80.2, 80.9]
  method2:
    clean: [70.1, 100.0, 100.0, 97.8, 95.8, 95.3, 91.4, 91.5, 91.4, 91.3]
    20dB: [78.3, 97.1, 94.7, 91.3, 87.3, 87.0, 82.0, 86.2, 85.3, 85.5]
    10dB: [71.8, 90.0, 87.8, 84.1, 78.1, 77.8, 72.4, 79.5, 77.9, 78.8]
  method3:
    clean: [79.8, 96.0, 94.2, 92.1, 90.3, 90.1, 82.0, 90.6, 89.9, 90.3]
    20dB: [83.9, 93.5, 92.1, 89.5, 86.8, 86.4, 83.9, 88.7, 87.4, 88.0]
    10dB: [79.5, 88.8, 86.9, 84.3, 80.3, 80.1, 76.9, 84.0, 82.4, 83.0]
Table 6:  # F1 of each sector; the macro-F1 is in Table 4
  method1:
    clean: [77.2, 88.7, 88.9, 89.0, 85.5, 85.0, 83.9, 89.3]
    20dB: [77.7, 86.1, 85.7, 85.9, 81.2, 80.2, 79.5, 86.2]
    10dB: [71.6, 80.6, 80.2, 79.9, 74.2, 73.5, 72.1, 80.9]
  method2:
    clean: [78.2, 88.1, 88.3, 88.6, 84.8, 84.0, 82.9, 88.9]
    20dB: [73.2, 84.7, 84.7, 84.6, 80.0, 79.3, 77.7, 85.3]
    10dB: [68.8, 79.8, 79.4, 79.4, 73.4, 72.6, 71.1, 80.3]
  method3:
    clean: [80.8, 86.7, 86.1, 86.2, 81.5, 80.8, 79.2, 86.6]
    20dB: [77.1, 85.8, 85.6, 85.7, 80.8, 80.2, 79.0, 86.0]
    10dB: [78.6, 82.4, 81.2, 81.2, 75.6, 74.7, 73.0, 82.3]
Table 7:  # F1 of each severity; the macro-F1 is in Table 4
  method1:
    clean: [91.2, 94.5]
    20dB: [87.7, 92.2]
    10dB: [82.7, 88.8]
  method2:
    clean: [90.3, 93.9]
    20dB: [86.9, 91.7]
    10dB: [79.9, 86.8]
  method3:
    clean: [89.1, 93.2]
    20dB: [87.2, 91.9]
    10dB: [84.8, 90.3]
Table 8:  # trained without fills 0.5 and 1; its other columns are in Table 4
  method1_transfer: {clean: 85.32, 20dB: 81.62}
  method2_transfer: {clean: 84.93, 20dB: 80.24}
  method3_transfer: {clean: 84.12, 20dB: 82.17}
§4.3:
  drop with the coarser mesh: {clean: 18, 20dB: 21}
§4.6:
  cart with 27.5 % of the lines: {clean: 92.46, 20dB: 87.72}
§4.7:
  fitness: {first generation: 72.5, last generation: 91.33}
§4.10:  # accuracy on single patches
  method1: {clean: 93.12, 20dB: 88.43}
  method2: {clean: 93.18, 20dB: 88.12}
  method3: {clean: 90.23, 20dB: 88.32}
§4.11:
  no_constraint: {clean: 92.38, 20dB: 87.52}
