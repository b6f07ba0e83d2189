#include <graphad/graph.hpp>

#include "python/core/bindings.hpp"

namespace graphad::python {
namespace {

template <class T>
std::vector<T> copy_of(const py::buffer& buffer) {
  Held held;
  const auto numbers = hold<T>(buffer, held);
  return {numbers.begin(), numbers.end()};
}

MatrixView<const double> hold_matrix(const py::buffer& buffer, Held& held) {
  const auto* numbers = hold<double>(buffer, held).data();
  return {numbers, held.back().shape.at(0), held.back().shape.at(1)};
}

Numbers numbers_of(NodeValues result) {
  return Numbers::of(std::move(result.values), result.columns);
}

}  // namespace

void bind_graph_layer(py::module_& module) {
  py::enum_<LaplacianForm>(module, "LaplacianForm")
      .value("combinatorial", LaplacianForm::combinatorial)
      .value("normalised", LaplacianForm::normalised)
      .value("random_walk", LaplacianForm::random_walk);
  py::enum_<SolverKind>(module, "SolverKind")
      .value("automatic", SolverKind::automatic)
      .value("cholesky", SolverKind::cholesky)
      .value("iterative", SolverKind::iterative);
  py::class_<CsrMatrix>(module, "CsrMatrix")
      .def(py::init([](const py::buffer& start, const py::buffer& column, const py::buffer& value) {
        return CsrMatrix{copy_of<Index>(start), copy_of<std::int32_t>(column),
                         copy_of<double>(value)};
      }))
      .def("arrays", [](const CsrMatrix& matrix) {
        return py::make_tuple(Numbers::of(matrix.start), Numbers::of(matrix.column),
                              Numbers::of(matrix.value));
      });
  py::class_<LaplacianSolver>(module, "LaplacianSolver")
      .def(py::init(
          [](const CsrMatrix& matrix, const py::buffer& shift, SolverKind kind, Watch& watch) {
            const LaplacianSolverOptions options{copy_of<double>(shift), kind};
            return wait_for(watch, [&](const Context& context) {
              return LaplacianSolver(matrix, options, context);
            });
          }))
      .def("solve", [](const LaplacianSolver& solver, const py::buffer& buffer, Watch& watch) {
        Held held;
        const auto right = hold_matrix(buffer, held);
        return numbers_of(
            wait_for(watch, [&](const Context& context) { return solver.solve(right, context); }));
      });
  module.def("laplacian_matrix", laplacian_matrix, py::call_guard<py::gil_scoped_release>());
  module.def("knn_adjacency",
             [](const py::buffer& buffer, Index k, double width, bool exact, Watch& watch) {
               Held held;
               const auto points = hold_matrix(buffer, held);
               return wait_for(watch, [&](const Context& context) {
                 return knn_adjacency(points, {k, width, exact}, context);
               });
             });
  module.def("harmonic_function",
             [](const CsrMatrix& adjacency, const py::buffer& buffer, double label_weight,
                double gamma, SolverKind kind, Watch& watch) {
               const auto labels = copy_of<std::int32_t>(buffer);
               return numbers_of(wait_for(watch, [&](const Context& context) {
                 return harmonic_function(adjacency, labels, {label_weight, gamma, kind}, context);
               }));
             });
}

}  // namespace graphad::python
