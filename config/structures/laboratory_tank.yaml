# Chiba's polyester laboratory tank, as the tank paper models it. SI units; angles in degrees.
kind: tank
radius: 0.1
height: 0.1139
thickness: 0.00025
top: free
prestress: false  # the paper's frequencies are those of a wall without it
sloshing: false  # and its free surface has no gravity
material: {young: 5.56e9, poisson: 0.3, density: 1405, loss_factor: 0.004}
liquid: {density: 1000, sound_speed: 1480}
mesh: {around: 144, along: 40, radial: 7}
damage_grid: {levels: 10, sectors: 8}
sensors:
  S1: {angle: 0, height: 0.8}
  S2: {angle: 180, height: 0.8}
  S3: {angle: 90, height: 0.8}
  S4: {angle: 270, height: 0.8}
load_cases:
  LC1: {S1: 1, S2: -1}
  LC2: {S3: 1, S4: 1}
