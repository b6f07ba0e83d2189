// What the steps that learn from several classes share.
#pragma once

#include <graphad/views.hpp>

namespace graphad {

/// The rows of each class, in order. Unknown labels are left out.
[[nodiscard]] std::vector<std::vector<std::int32_t>> rows_by_class(
    std::span<const std::int32_t> label, Index classes);

/// The rows whose label is known, in order.
[[nodiscard]] std::vector<std::int32_t> labelled_rows(std::span<const std::int32_t> label);

/// Throws Error unless at least two classes have rows, and each of them `least` or more; or if
/// evidence for so many classes would not fit in memory.
void require_classes(const LabelsView& labels, Index least = 1);

/// Each row's label as a position in `classes`, matched by name, since another file may list them
/// in another order. Throws Error if a row's class is not among them.
[[nodiscard]] std::vector<std::int32_t> labels_among(TextView classes, const LabelsView& labels);

/// The first class other than `own` with the most evidence. There must be one.
[[nodiscard]] std::int32_t strongest_rival(std::span<const double> evidence, std::int32_t own);

/// Stores the names of the classes, and which is bad, under the names that evidence uses.
void put_classes(WritableArrays& value, const LabelsView& labels);

/// Makes `value` evidence of all zeros for the classes that `source` holds, to be filled in place.
MatrixView<double> add_evidence(WritableArrays& value, Index rows, const Arrays& source);

}  // namespace graphad
