# A steel storage tank with a stepped wall and a top ring, as one shaker tests it. SI units.
kind: tank
radius: 6
courses:
  - {height: 2.5, thickness: 0.010}
  - {height: 2.5, thickness: 0.008}
  - {height: 2.0, thickness: 0.007}
  - {height: 3.0, thickness: 0.006}
rings:
  - {height: 1, area: 1.92e-3, inertia: {radial: 1.77e-6, vertical: 1.77e-6}, torsion: 6.3e-8}
material: {young: 2.05e11, poisson: 0.3, density: 7850, loss_factor: 0.01}
liquid: {density: 850, sound_speed: 1300}
damage_grid: {levels: 8, sectors: 12}
sensors:
  A1: {angle: 0, height: 0.6, mass: 0.2}
  A2: {angle: 70, height: 0.6, mass: 0.2}
  A3: {angle: 155, height: 0.35, mass: 0.2}
  A4: {angle: 260, height: 0.8, mass: 0.2}
force_points:
  F1: {angle: 20, height: 0.5, mass: 12}
