// Bundle HOST OUTPUT-FOLDER compress|store FILE...
// Makes a single-file bundle named Shop with the SDK's own bundler. `dotnet publish` would need a package from NuGet.
using Microsoft.NET.HostModel.Bundle;

var options = args[2] == "compress" ? BundleOptions.EnableCompression : BundleOptions.None;
var files = args[3..].Select(path => new FileSpec(path, Path.GetFileName(path))).Prepend(new FileSpec(args[0], "Shop"));
var bundle = new Bundler("Shop", args[1], options, targetFrameworkVersion: new Version(10, 0)).GenerateBundle(files.ToList());
Console.WriteLine(System.Text.Json.JsonSerializer.Serialize(bundle));
