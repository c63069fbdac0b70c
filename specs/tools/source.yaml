title: Source and decompiled C#

errors:
  DecompilerUnavailable:
    fault: missing
    description: ILSpy's engine, or a .NET runtime to load it in, is missing or does not load.
    suggestion: >
      Run `clrscope setup`, or `dotnet tool install -g ilspycmd --version 9.1.0.7988`, or set CLRSCOPE_DECOMPILER to an
      ICSharpCode.Decompiler.dll. get_method_il needs neither the engine nor .NET.
