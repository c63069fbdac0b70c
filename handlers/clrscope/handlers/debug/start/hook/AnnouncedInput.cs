using System;
using System.IO;

/// <summary>Standard input that says how much it has read before each read. If that is all that was sent, it waits.</summary>
sealed class AnnouncedInput(string folder) : Stream
{
    Stream? input;
    long consumed;

    public override int Read(byte[] buffer, int offset, int count)
    {
        StartupHook.Announce(folder, $"reading {consumed}");
        var read = (input ??= Console.OpenStandardInput()).Read(buffer, offset, count);
        consumed += read;
        return read;
    }

    public override bool CanRead => true;
    public override bool CanSeek => false;
    public override bool CanWrite => false;
    public override long Length => throw new NotSupportedException();
    public override long Position { get => consumed; set => throw new NotSupportedException(); }

    public override void Flush() { }
    public override long Seek(long offset, SeekOrigin origin) => throw new NotSupportedException();
    public override void SetLength(long value) => throw new NotSupportedException();
    public override void Write(byte[] buffer, int offset, int count) => throw new NotSupportedException();
}
