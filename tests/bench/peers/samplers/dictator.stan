// The model of workloads/dictator.hunch.
// Each step is one operation on all subjects, which stanc --O1 keeps in plain arrays.
data {
  int N, T, K, C;
  matrix[N, C] design;  // Its first column is 1.
  matrix[N, K] lowest, range;
  matrix[C, K] prior_sd;
  vector[K] centred;    // 1 or 0.
  array[T] vector[N] decision, HI;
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

  vector[N] rate = theta[:, 1];
  vector[N] bias = theta[:, 2];
  vector[N] noise = theta[:, 3];
  vector[N] unfairness = rep_vector(0.5, N);
  vector[N] squares = rep_vector(0, N);
  for (t in 1:T) {
    unfairness += rate .* (decision[t] - unfairness);
    squares += square(HI[t] - bias - 100 * unfairness);
  }
  target += -T * sum(log(sqrt(2 * pi()) * noise)) - 0.5 * sum(squares ./ square(noise));
}
