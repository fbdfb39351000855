// The model of workloads/reversal.hunch.
// Each step is one operation on all subjects, which stanc --O1 keeps in plain arrays.
data {
  int N, T, K, C;
  matrix[N, C] design;  // Its first column is 1.
  matrix[N, K] lowest, range;
  matrix[C, K] prior_sd;
  vector[K] centred;    // 1 or 0.
  array[T] vector[N] left, right, outcome;  // All 0 on a missed trial.
}
transformed data {
  real missed = N * T;
  for (t in 1:T) missed -= sum(left[t] + right[t]);
}
parameters {
  matrix[C, K] coef;
  vector<lower=0>[K] sigma;
  matrix[N, K] raw;
}
model {
  matrix[N, K] centre = design * coef;
  matrix[N, K] offsets = raw - diag_post_multiply(centre, centred);
  matrix[N, K] z = centre + diag_post_multiply(offsets, centred + (1 - centred) .* sigma);
  matrix[N, K] theta = lowest + range .* inv_logit(z);
  target += -0.5 * (dot_self(sigma) + sum(square(coef ./ prior_sd)));
  target += -0.5 * sum(square(diag_post_multiply(offsets, 1 - centred + centred ./ sigma)));
  target += -N * dot_product(centred, log(sigma));

  vector[N] alpha = theta[:, 1];
  vector[N] beta = theta[:, 2];
  vector[N] value_left = rep_vector(0, N);
  vector[N] value_right = rep_vector(0, N);
  for (t in 1:T) {
    target += bernoulli_logit_lpmf(1 | (right[t] - left[t]) .* beta .* (value_right - value_left));
    value_left += left[t] .* alpha .* (outcome[t] - value_left);
    value_right += right[t] .* alpha .* (outcome[t] - value_right);
  }
  target += missed * log(2);
}
