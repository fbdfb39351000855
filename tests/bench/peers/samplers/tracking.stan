// The model of workloads/tracking.hunch.
// Each step is one operation on all subjects, which stanc --O1 keeps in plain arrays.
data {
  int N, T, K, C;
  matrix[N, C] design;  // Its first column is 1.
  matrix[N, K] lowest, range;
  matrix[C, K] prior_sd;
  vector[K] centred;    // 1 or 0.
  int S;                 // Sequences, of T rows each.
  matrix[S, N] owner;    // 1 where the sequence is the subject's.
  array[T] vector[S] outcome, estimate;
}
transformed data {
  vector[16] p = linspaced_vector(16, 2, 17) / 19;
  vector[16] ones = ones_vector(16);
  array[T] matrix[S, 16] likelihood;
  for (t in 1:T) likelihood[t] = outcome[t] * p' + (1 - outcome[t]) * (1 - p)';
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

  // Over 75 rows the unnormalised filter stays above 1e-75, so it needs no rescaling.
  vector[S] move = owner * theta[:, 1] / 15;
  vector[S] keep = 1 - 16 * move;
  vector[S] noise = owner * theta[:, 2];
  matrix[S, 16] filter = rep_matrix(1, S, 16);
  vector[S] total = rep_vector(16, S);
  vector[S] squares = rep_vector(0, S);
  for (t in 1:T) {
    filter = (diag_pre_multiply(keep, filter) + (move .* total) * ones') .* likelihood[t];
    total = filter * ones;
    squares += square(estimate[t] - (filter * p) ./ total);
  }
  target += -T * sum(log(sqrt(2 * pi()) * noise)) - 0.5 * sum(squares ./ square(noise));
}
