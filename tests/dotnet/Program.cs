using System.Reflection;

namespace Posewire.Tests;

/// <summary>Runs every public method of the classes whose names end in Tests.</summary>
internal static class Program
{
    public static byte[] HeroBundle { get; private set; } = [];
    public static string ScenarioPath { get; private set; } = "";

    private static int Main(string[] arguments)
    {
        if (arguments.Length != 2)
        {
            Console.Error.WriteLine("usage: Posewire.Tests hero.pwb long_scenario.json");
            return 2;
        }
        HeroBundle = File.ReadAllBytes(arguments[0]);
        ScenarioPath = arguments[1];
        var tests = typeof(Program).Assembly.GetTypes()
            .Where(type => type.Name.EndsWith("Tests", StringComparison.Ordinal))
            .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static))
            .ToList();
        int passed = tests.Count(Passes);
        Console.WriteLine($"{passed} of {tests.Count} tests passed");
        return passed > 0 && passed == tests.Count ? 0 : 1;
    }

    private static bool Passes(MethodInfo test)
    {
        try
        {
            test.Invoke(null, null);
            Console.WriteLine($"ok      {test.DeclaringType?.Name}.{test.Name}");
            return true;
        }
        catch (TargetInvocationException failure)
        {
            Console.WriteLine($"FAILED  {test.DeclaringType?.Name}.{test.Name}");
            Console.WriteLine(failure.InnerException);
            return false;
        }
    }
}
