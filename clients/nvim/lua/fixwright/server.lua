-- Starts one server for each repository, and talks to it.
local config = require('fixwright.config')

local M = {}

---@param buffer integer
---@return boolean
local function is_work_file(buffer)
  local name = vim.api.nvim_buf_get_name(buffer)
  return vim.bo[buffer].buftype == '' and vim.startswith(name, '/') and not name:find('/.git/', 1, true)
end

---@param source integer|string A buffer or a folder.
---@return string?
local function root_of(source)
  return vim.fs.root(source, '.git') or vim.fs.root(source, { 'fixwright.toml', '.fixwright' })
end

---@param root string
---@param start_options vim.lsp.start.Opts
---@return vim.lsp.Client?
local function start(root, start_options)
  local path, problem = config.server_path()
  if not path then
    vim.notify_once(('fixwright: %s. See :checkhealth fixwright'):format(problem), vim.log.levels.WARN)
    return nil
  end
  local capabilities = vim.lsp.protocol.make_client_capabilities()
  -- Neovim takes versioned edits without declaring it.
  capabilities.workspace.workspaceEdit.documentChanges = true
  capabilities.experimental = { fixwright = { inspect = true, save = true, showDiff = true, notice = true } }
  local id = vim.lsp.start({
    name = 'fixwright',
    cmd = { path, 'lsp' },
    root_dir = root,
    capabilities = capabilities,
    init_options = { reports = config.options.reports, trusted = config.options.trusted },
    handlers = require('fixwright.handlers').by_method,
  }, start_options)
  return id and vim.lsp.get_client_by_id(id)
end

---@return vim.lsp.Client[]
function M.clients()
  return vim.tbl_filter(function(client)
    return not client:is_stopped()
  end, vim.lsp.get_clients({ name = 'fixwright' }))
end

---@param buffer integer
function M.attach(buffer)
  if not is_work_file(buffer) then
    return
  end
  -- A folder with no marker has a server only if a command started one there.
  local holder = vim.iter(M.clients()):find(function(client)
    return vim.fs.relpath(client.root_dir, vim.api.nvim_buf_get_name(buffer)) ~= nil
  end)
  local root = root_of(buffer) or holder and holder.root_dir
  if root then
    start(root, { bufnr = buffer })
  end
end

function M.attach_all()
  vim.iter(vim.api.nvim_list_bufs()):filter(vim.api.nvim_buf_is_loaded):each(M.attach)
end

function M.restart()
  for _, client in ipairs(M.clients()) do
    client:stop()
  end
  M.attach_all()
end

---The server for the current buffer, else for the working folder, started if need be.
---@return vim.lsp.Client?
function M.current()
  local folder = vim.fn.getcwd()
  local client = start(is_work_file(0) and root_of(0) or root_of(folder) or folder, { attach = false })
  if not client or client.initialized then
    return client
  end
  local ready = vim.wait(5000, function()
    return client.initialized == true
  end, 10)
  M.attach_all()
  return ready and client or nil
end

---@param client vim.lsp.Client
---@param command string Without the prefix `fixwright.`.
---@param argument? table
---@param on_success? fun() Runs once the findings are current.
function M.execute(client, command, argument, on_success)
  local params = { command = 'fixwright.' .. command, arguments = { argument or vim.empty_dict() } }
  -- The outcome, a refusal too, comes as a notice.
  client:request('workspace/executeCommand', params, function(refusal)
    if on_success and not refusal then
      on_success()
    end
  end)
end

return M
