"""From a kernel to an object file that needs neither numba nor Python. It runs in the compiling process."""

import importlib
from typing import Any

import llvmlite.binding as llvm
import numba

from dlx.native import jit
from dlx.native.entry import CONTEXT, entry_to
from dlx.native.pipeline import Pipeline, skip_machine_code
from dlx.native.request import LINKED, KernelRequest, link_check, symbol
from dlx.native.target import Target

# Numba's functions take where to put their result and their exception, and return a status.
_WRAPPER = """
@{linked} = external global i8
@{check} = constant ptr @{linked}
declare i32 @"{inner}"(ptr, ptr, ptr)
define i32 @{name}(ptr %context) {{
  %result = alloca ptr
  %exception = alloca ptr
  %status = call i32 @"{inner}"(ptr %result, ptr %exception, ptr %context)
  %raised = icmp ne i32 %status, 0
  %other = icmp ne i32 %status, -2
  %failed = and i1 %raised, %other
  %answer = zext i1 %failed to i32
  ret i32 %answer
}}
"""
_UNAVAILABLE = ("numba", "NRT_", "Py", "_Py", "_ZN")  # how the names of their run-time functions begin
_ADDRESS = "numba.dynamic.globals"  # and those of the addresses that numba writes into code

# Without numba's runtime there is no reference counting in the loops, and no way to allocate.
_LEAN = {"_nrt": False, "error_model": "numpy", "pipeline_class": Pipeline}

jit.OPTIONS.update(_LEAN, no_cpython_wrapper=True, no_cfunc_wrapper=True)
skip_machine_code()


def answer(
    key: str, module: str, function: str, constants: Any, kinds: Any, target: Any
) -> tuple[str, bytes]:
    request = KernelRequest(module, function, constants, kinds, Target(*target))
    results, code = optimized(request, key)
    return results, machine_for(request.target).emit_object(code)


def optimized(request: KernelRequest, key: str) -> tuple[str, Any]:
    """The kinds of the kernel's results, and an LLVM module in which it is the one function to be seen."""
    kernel = getattr(importlib.import_module(request.module), request.function)
    results: list[str] = []
    entry = entry_to(kernel, request.constants, request.kinds, results)
    compiled = numba.cfunc(numba.void(CONTEXT), **_LEAN)(entry)

    machine = machine_for(request.target)
    code = llvm.parse_assembly(compiled.inspect_llvm())
    name, check, inner = symbol(key), link_check(key), compiled.native_name.removeprefix("cfunc.")
    wrapper = llvm.parse_assembly(_WRAPPER.format(name=name, inner=inner, check=check, linked=LINKED))
    for module in (code, wrapper):
        module.triple, module.data_layout = machine.triple, str(machine.target_data)
    code.link_in(wrapper)
    for value in (*code.functions, *code.global_variables):
        if not value.is_declaration and not value.name.startswith((name, check, _ADDRESS)):
            value.linkage = "internal"
    for function in code.functions:
        if not function.is_declaration:
            # A search's loops are so short that unrolling or vectorising them only adds branches.
            function.add_function_attribute("optsize")
            if request.target.is_x86:  # on Arm it would take away the population count
                function.add_function_attribute("noimplicitfloat")

    tuning = llvm.create_pipeline_tuning_options(speed_level=3)
    tuning.loop_vectorization = tuning.slp_vectorization = False
    builder = llvm.create_pass_builder(machine, tuning)
    builder.getModulePassManager().run(code, builder)
    for value in (*code.functions, *code.global_variables):
        if value.name.startswith(_ADDRESS):
            raise TypeError(
                "a kernel cannot use an address in the compiling process, as of a large global array"
            )
        if value.is_declaration and value.name.startswith(_UNAVAILABLE):
            raise TypeError(f"a kernel cannot use numba's run-time library, and this one needs {value.name}")
    return results[0], code


def machine_for(target: Target) -> Any:
    """With the options of numba's own just-in-time compiler, whose linker will load the code."""
    relocation = "static" if target.is_x86 else "pic" if target.triple.startswith("p") else "default"
    return llvm.Target.from_triple(target.triple).create_target_machine(
        target.cpu, target.features, opt=3, reloc=relocation, codemodel="jitdefault", jit=True
    )
