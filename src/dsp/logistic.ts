export const sigmoid = (value: number): number => 1 / (1 + Math.exp(-value));

export const logit = (probability: number): number => Math.log(probability / (1 - probability));
