// The model of workloads/two_step.hunch.
// Each step is one operation on all subjects, which stanc --O1 keeps in plain arrays.
data {
  int N, T, K, C;
  matrix[N, C] design;  // Its first column is 1.
  matrix[N, K] lowest, range;
  matrix[C, K] prior_sd;
  vector[K] centred;    // 1 or 0.
  array[T] vector[N] present, first, stage, second, reward;  // All 0 after a subject's last row.
}
transformed data {
  array[T] vector[N] side, side0, side1, last;
  array[T, 4] vector[N] hit;
  real absent = N * T;
  for (t in 1:T) {
    side[t] = present[t] .* (2 * first[t] - 1);
    last[t] = t == 1 ? zeros_vector(N) : side[t - 1];
    hit[t] = {present[t] .* (1 - stage[t]) .* (1 - second[t]), (1 - stage[t]) .* second[t],
              stage[t] .* (1 - second[t]), stage[t] .* second[t]};
    side0[t] = hit[t, 2] - hit[t, 1];
    side1[t] = hit[t, 4] - hit[t, 3];
    absent -= sum(present[t]);
  }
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

  vector[N] planning = 0.2 * theta[:, 4] .* theta[:, 6];
  vector[N] habit = theta[:, 4] .* (1 - theta[:, 6]);
  vector[N] stick = theta[:, 4] .* theta[:, 7];
  vector[N] alpha1 = theta[:, 1];
  vector[N] alpha2 = theta[:, 2];
  vector[N] lambda = theta[:, 3];
  vector[N] beta2 = theta[:, 5];
  vector[N] late1 = rep_vector(0.5, N);
  vector[N] late2 = rep_vector(0.5, N);
  vector[N] late3 = rep_vector(0.5, N);
  vector[N] late4 = rep_vector(0.5, N);
  vector[N] early1 = rep_vector(0.5, N);
  vector[N] early2 = rep_vector(0.5, N);
  for (t in 1:T) {
    vector[N] gap0 = late2 - late1;
    vector[N] gap1 = late4 - late3;
    vector[N] gap = early2 - early1;
    // Twice the difference of the maxima, since fmax would cost the plain arrays.
    vector[N] planned = late3 + late4 + abs(gap1) - late1 - late2 - abs(gap0);
    target += bernoulli_logit_lpmf(1 | side[t] .* (planning .* planned + habit .* gap + stick .* last[t]));
    target += bernoulli_logit_lpmf(1 | beta2 .* (side0[t] .* gap0 + side1[t] .* gap1));

    vector[N] reached = hit[t, 1] .* late1 + hit[t, 2] .* late2 + hit[t, 3] .* late3 + hit[t, 4] .* late4;
    vector[N] error = reward[t] - reached;
    vector[N] late_step = alpha2 .* error;
    vector[N] early_step = alpha1 .* (reached - early1 - first[t] .* gap + lambda .* error);
    late1 += hit[t, 1] .* late_step;
    late2 += hit[t, 2] .* late_step;
    late3 += hit[t, 3] .* late_step;
    late4 += hit[t, 4] .* late_step;
    early1 += (1 - first[t]) .* early_step;
    early2 += first[t] .* early_step;
  }
  target += 2 * absent * log(2);
}
