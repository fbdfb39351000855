#include <iostream>

#include "runtime/model/observer.hpp"

int main() {
  hunch::Observer observer(hunch::linked_model("coin"), {{"rate", 0.5}});
  for (const int toss : {1, 0, 1}) std::cout << observer.step({{"toss", toss}}).at("expected").number << "\n";
}
