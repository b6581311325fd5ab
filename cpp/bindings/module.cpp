#include <pybind11/pybind11.h>

namespace boun_ti::bindings {

void bind_ragged(pybind11::module_& module);
void bind_text(pybind11::module_& module);
void bind_wikitext(pybind11::module_& module);
void bind_index(pybind11::module_& module);
void bind_scoring(pybind11::module_& module);
void bind_sparse(pybind11::module_& module);
void bind_linking(pybind11::module_& module);
void bind_candidates(pybind11::module_& module);
void bind_signals(pybind11::module_& module);
void bind_meanings(pybind11::module_& module);
void bind_ranking(pybind11::module_& module);

}  // namespace boun_ti::bindings

PYBIND11_MODULE(_core, module) {
  using namespace boun_ti::bindings;
  module.doc() = "The C++ kernels of boun-ti.";
  bind_ragged(module);
  bind_text(module);
  bind_wikitext(module);
  bind_index(module);
  bind_scoring(module);
  bind_sparse(module);
  bind_linking(module);
  bind_candidates(module);
  bind_signals(module);
  bind_meanings(module);
  bind_ranking(module);
}
