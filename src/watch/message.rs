//! What the loader layer and `optdump run` say to each other.
//!
//! The layer makes a new connection for each OpenCL call, so a connection that closes early means
//! that the process died during the call. The two sides take turns:
//!
//! ```text
//! layer:   Call       Answer       Retrying       Notified       Returned
//! optdump:       Ask          Go             Seen           Seen           Seen
//! ```
//!
//! Only `Call`, `Go` and `Returned` always occur, and `Notified` comes last if the runtime builds
//! in the background. Both sides come from one build, so the format has no version.
//!
//! This file is compiled into the layer too, so it may use only the standard library.

use std::io::{self, ErrorKind, Read, Write};

/// The name of the socket, which lies beside the layer's file.
pub const SOCKET: &str = "socket";

/// A string or a value from OpenCL, which need not be UTF-8.
pub type Bytes = Vec<u8>;

/// A type that can be sent. A number takes four bytes, and a list follows its length.
pub trait Wire: Sized {
    /// Appends the value.
    fn put(&self, out: &mut Bytes);
    /// Takes a value from the start of `input`.
    fn take(input: &mut &[u8]) -> Option<Self>;
}

/// Defines a struct that is sent as its fields.
macro_rules! wire_struct {
    ($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $type:ty,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        pub struct $name { $($(#[$field_doc])* pub $field: $type,)* }

        impl Wire for $name {
            fn put(&self, out: &mut Bytes) {
                $(self.$field.put(out);)*
            }

            fn take(input: &mut &[u8]) -> Option<Self> {
                Some(Self { $($field: Wire::take(input)?,)* })
            }
        }
    };
}

/// Defines an enum that is sent as its tag and then its variant's value.
macro_rules! wire_enum {
    ($(#[$doc:meta])* $name:ident {
        $($(#[$variant_doc:meta])* $tag:literal => $variant:ident $(($value:ident: $type:ty))?,)*
    }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        pub enum $name { $($(#[$variant_doc])* $variant $(($type))?,)* }

        impl Wire for $name {
            fn put(&self, out: &mut Bytes) {
                match self {
                    $(Self::$variant $(($value))? => {
                        out.push($tag);
                        $($value.put(out);)?
                    })*
                }
            }

            fn take(input: &mut &[u8]) -> Option<Self> {
                match u8::take(input)? {
                    $($tag => Some(Self::$variant $((<$type as Wire>::take(input)?))?),)*
                    _ => None,
                }
            }
        }
    };
}

wire_enum! {
    /// A message from the layer.
    FromLayer {
        /// A loader has taken the layer. Nothing else is said on this connection.
        0 => Loaded,
        /// The program has made a call, which the runtime has not seen yet.
        1 => Call(call: Call),
        /// The answer to a question, if there is one.
        2 => Answer(answer: Option<Bytes>),
        /// The first try failed, and the fallback is next.
        3 => Retrying,
        /// The runtime has called the completion callback. The list has each device that lacks a
        /// successful build.
        4 => Notified(logs: Vec<Log>),
        /// The runtime's function has returned.
        5 => Returned(outcome: Returned),
    }
}

wire_enum! {
    /// A message to the layer.
    ToLayer {
        /// A question about the call.
        0 => Ask(question: Question),
        /// The runtime may be called now.
        1 => Go(plan: Plan),
        /// The last message has been dealt with, and the program may go on.
        2 => Seen,
    }
}

wire_enum! {
    /// What optdump may ask before the runtime is called.
    Question {
        /// `clGetDeviceInfo` for one of the call's devices.
        0 => Device(query: Query),
        /// `clGetPlatformInfo` for the platform of one of the call's devices.
        1 => Platform(query: Query),
        /// The source of the program.
        2 => Source,
        /// The source of this one of the call's headers.
        3 => Header(index: u32),
        /// The working directory.
        4 => Directory,
    }
}

wire_enum! {
    /// The OpenCL function that was called.
    Function {
        /// `clBuildProgram`.
        0 => Build,
        /// `clCompileProgram`.
        1 => Compile,
        /// `clLinkProgram`.
        2 => Link,
    }
}

wire_struct! {
    /// A call as the program made it.
    Call {
        /// The function.
        function: Function,
        /// The id of the process.
        process: u32,
        /// The options, unless they are NULL.
        options: Option<Bytes>,
        /// The devices to build for. There are none if the program or context is invalid.
        devices: Vec<Device>,
        /// The names of the headers that were given to `clCompileProgram`.
        headers: Vec<Bytes>,
    }
}

wire_struct! {
    /// The strings that tell one device and driver from another.
    Device {
        /// `CL_PLATFORM_NAME`.
        platform: Bytes,
        /// `CL_DEVICE_NAME`.
        name: Bytes,
        /// `CL_DRIVER_VERSION`.
        driver: Bytes,
    }
}

wire_struct! {
    /// One value of `clGetDeviceInfo` or `clGetPlatformInfo`.
    Query {
        /// The position of the device in the call's list.
        device: u32,
        /// The `param_name`.
        parameter: u32,
    }
}

wire_struct! {
    /// What to give to the runtime.
    Plan {
        /// The options that replace the program's, if any do.
        options: Option<Bytes>,
        /// The options for a second try, should the first one fail.
        fallback: Option<Bytes>,
    }
}

wire_struct! {
    /// What the runtime's function returned.
    Returned {
        /// The OpenCL code.
        code: i32,
        /// Whether the build goes on in the background, so that `Notified` will follow.
        is_pending: bool,
        /// After a failure, the logs that `Notified` has not already brought.
        logs: Vec<Log>,
    }
}

wire_struct! {
    /// The build log of one device.
    Log {
        /// The position of the device in the call's list.
        device: u32,
        /// Whether its status is `CL_BUILD_ERROR`.
        has_failed: bool,
        /// `CL_PROGRAM_BUILD_LOG`.
        text: Bytes,
    }
}

/// Writes one message after its length.
pub fn send(mut stream: impl Write, message: &impl Wire) -> io::Result<()> {
    let mut body = Vec::new();
    message.put(&mut body);
    let length = u32::try_from(body.len()).map_err(|_| ErrorKind::FileTooLarge)?;
    stream.write_all(&[&length.to_le_bytes(), body.as_slice()].concat())
}

/// Reads one message. Memory is taken only as its bytes arrive, whatever length it claims.
pub fn receive<T: Wire>(mut stream: impl Read) -> io::Result<T> {
    let mut length = [0; 4];
    stream.read_exact(&mut length)?;
    let length = u32::from_le_bytes(length);
    let mut body = Vec::with_capacity(length.min(1 << 16) as usize);
    if stream.take(length.into()).read_to_end(&mut body)? < length as usize {
        return Err(ErrorKind::UnexpectedEof.into());
    }
    let mut rest = body.as_slice();
    T::take(&mut rest).filter(|_| rest.is_empty()).ok_or_else(|| ErrorKind::InvalidData.into())
}

macro_rules! wire_numbers {
    ($($type:ty),*) => {$(
        impl Wire for $type {
            fn put(&self, out: &mut Bytes) {
                out.extend(self.to_le_bytes());
            }

            fn take(input: &mut &[u8]) -> Option<Self> {
                let (bytes, rest) = input.split_first_chunk()?;
                *input = rest;
                Some(Self::from_le_bytes(*bytes))
            }
        }
    )*};
}

wire_numbers!(u8, u32, i32);

impl Wire for bool {
    fn put(&self, out: &mut Bytes) {
        out.push((*self).into());
    }

    fn take(input: &mut &[u8]) -> Option<Self> {
        u8::take(input).filter(|&byte| byte < 2).map(|byte| byte == 1)
    }
}

impl<T: Wire> Wire for Option<T> {
    fn put(&self, out: &mut Bytes) {
        self.is_some().put(out);
        self.iter().for_each(|value| value.put(out));
    }

    fn take(input: &mut &[u8]) -> Option<Self> {
        if bool::take(input)? { T::take(input).map(Some) } else { Some(None) }
    }
}

impl<T: Wire> Wire for Vec<T> {
    fn put(&self, out: &mut Bytes) {
        // A longer list makes a message that `send` refuses.
        (self.len() as u32).put(out);
        self.iter().for_each(|item| item.put(out));
    }

    fn take(input: &mut &[u8]) -> Option<Self> {
        (0..u32::take(input)?).map(|_| T::take(input)).collect()
    }
}
