// Names the most suspicious vertex of a Boost graph of payments.
#include <boost/graph/adjacency_list.hpp>
#include <graphad/boost.hpp>
#include <graphad/graphad.hpp>
#include <iostream>

struct Payment {
  double amount;
};

int main() {
  boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS, boost::no_property, Payment>
      payments(200);
  for (int i = 0; i < 200; ++i) add_edge(i, (i + 1) % 200, {10.0 + i % 7}, payments);
  for (int i = 100; i < 140; ++i) add_edge(i, 42, {950.0}, payments);

  const auto result =
      graphad::detect({graphad::data_of(payments, get(&Payment::amount, payments))});
  const auto vertex = result.ranked().front();
  std::cout << vertex << '\t' << result.reason(vertex) << '\n';
}
