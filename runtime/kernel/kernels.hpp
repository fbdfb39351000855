// What generated code includes. The headers of densities and special functions are included by the models that use
// them.
#pragma once

#include "runtime/kernel/distributions/bernoulli.hpp"
#include "runtime/kernel/distributions/categorical.hpp"
#include "runtime/kernel/distributions/gaussian.hpp"
#include "runtime/kernel/distributions/moves.hpp"
#include "runtime/kernel/distributions/softmax.hpp"
#include "runtime/kernel/drivers/blocks.hpp"
#include "runtime/kernel/drivers/entry.hpp"
#include "runtime/kernel/drivers/io.hpp"
#include "runtime/kernel/inference/dirichlet.hpp"
#include "runtime/kernel/inference/filter.hpp"
#include "runtime/kernel/inference/hgf.hpp"
#include "runtime/kernel/inference/smoother.hpp"
#include "runtime/kernel/inference/summary.hpp"
#include "runtime/kernel/inference/surprise.hpp"
#include "runtime/kernel/inference/underflow.hpp"
#include "runtime/kernel/inference/viterbi.hpp"
