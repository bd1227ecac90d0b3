using System.Text.Json;

namespace Posewire.Tests;

/// <summary>Reads messages as the command line writes them.</summary>
internal readonly struct Json(JsonElement element)
{
    public Json this[string name] => new(element.GetProperty(name));

    public JsonElement Element => element;
    public string Text => element.GetString()!;
    public bool Flag => element.GetBoolean();
    public ulong Whole => element.GetUInt64();
    public double Number => element.GetDouble();
    public float Float => element.GetSingle();
    public byte[] Bytes => element.GetBytesFromBase64();
    public Vector3 Vector => new(Floats);
    public Quaternion Rotation => new(Vector, Floats[3]);
    public Json[] Items => [.. element.EnumerateArray().Select(item => new Json(item))];

    public (string Name, Json Value)[] Fields =>
        [.. element.EnumerateObject().Select(field => (field.Name, new Json(field.Value)))];

    private float[] Floats => [.. Items.Select(item => item.Float)];

    public Json? Optional(string name) =>
        element.TryGetProperty(name, out var value) ? new Json(value) : null;

    public T Named<T>() where T : struct => Enum.Parse<T>(Text.Replace("_", ""), ignoreCase: true);
}
