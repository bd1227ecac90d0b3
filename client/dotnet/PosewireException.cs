using System;

namespace Posewire
{
    /// <summary>The numbers are gRPC's, which a server gives for the same mistakes.</summary>
    public enum StatusCode
    {
        Ok = 0,
        InvalidArgument = 3,
        NotFound = 5,
        AlreadyExists = 6,
        ResourceExhausted = 8,
        FailedPrecondition = 9,
        OutOfRange = 11,
        DataLoss = 15,
    }

    /// <summary>The runtime refused a call, which then changed nothing.</summary>
    public sealed class PosewireException : Exception
    {
        internal PosewireException(StatusCode code, string reason, string message) : base(message)
        {
            Code = code;
            Reason = reason;
        }

        public StatusCode Code { get; }

        /// <summary>A stable name for the cause, such as TICK_OUTSIDE_HISTORY.</summary>
        public string Reason { get; }
    }
}
