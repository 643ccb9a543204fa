export const P = {
  minSeeds: 6,
  perSeed: 5,
  gap: 0.45,
  window: 1.5,
  least: 0.55,
  change: 1.0,
  pause: 0.3,
  h0: 4,
  tau: 0.25,
  named: 0.6,
  seeds: 24,
};
