// wiener_lpdf is the density at the upper boundary, so the other level's is its mirror image. Stan has two
// implementations, and the one with a fifth argument has analytic derivatives.
data {
  int N_upper, N_lower;
  vector[N_upper] rt_upper, coherence_upper;
  vector[N_lower] rt_lower, coherence_lower;
  int five_arguments;
}
parameters {
  real slope, bound, start, delay;
}
model {
  if (five_arguments) {
    for (n in 1:N_upper) target += wiener_lpdf(rt_upper[n] | bound, delay, start, slope * coherence_upper[n], 0);
    for (n in 1:N_lower) target += wiener_lpdf(rt_lower[n] | bound, delay, 1 - start, -slope * coherence_lower[n], 0);
  } else {
    target += wiener_lpdf(rt_upper | bound, delay, start, slope * coherence_upper);
    target += wiener_lpdf(rt_lower | bound, delay, 1 - start, -slope * coherence_lower);
  }
}
